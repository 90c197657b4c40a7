"""The criterion that large neighbourhood search is usually run with. Any other serves too."""

import math

from heurx import Acceptance, Rng, Scene, compiled, component


@component
class Exponential:
    """Accepts a worsening of up to -T ln(u), for a uniform draw u: as likely as in simulated annealing."""

    def build(self, scene: Scene) -> Acceptance:
        return _Exponential()


@compiled
class _Exponential:
    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        return delta <= 0 or delta < -temperature * math.log(1.0 - rng.unit())
