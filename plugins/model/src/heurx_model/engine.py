"""What prices a model for the searches."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from heurx import Budget, Solution


class Engine(Protocol):
    """It is built once for a model and holds no run state. Its methods are those of `heurx.Instance`."""

    def solution(self) -> Solution: ...

    def defaults(self, kind: str, budget: Budget) -> Mapping[str, Any]: ...

    def recommendations(self, budget: Budget) -> Sequence[str]: ...

    def pricing(self) -> Mapping[str, str]:
        """For each term by name, how a move's effect on it is found."""
