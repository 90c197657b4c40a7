"""What observers are told while a run goes on."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import attrs


@attrs.frozen
class Progress:
    """`share` is of the whole budget, and None if that has no known end. `objective` is the best so far."""

    phase: Literal["compiling", "searching"]
    search: str
    seconds: float
    share: float | None
    iterations: int
    evaluations: int
    objective: float | None
    gap: float | None


Observer: TypeAlias = Callable[[Progress], None]
