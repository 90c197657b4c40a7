from collections.abc import Mapping
from typing import ClassVar

from heurx import Rng, Scene, compiled, component


@component
class Threshold:
    """Accepts a neighbour that is dearer by at most the temperature (Dueck and Scheuer 1990)."""

    method = "threshold accepting (Dueck and Scheuer 1990)"

    roles: ClassVar[Mapping[str, str]] = {"cooling": "geometric"}

    def build(self, scene: Scene) -> "_Threshold":
        return _Threshold()


@compiled
class _Threshold:
    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        return delta <= temperature
