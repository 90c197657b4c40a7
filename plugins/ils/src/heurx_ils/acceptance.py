"""The acceptance criteria that iterated local search is usually run with. Any other serves too."""

import sys

from heurx import Acceptance, Rng, Scene, compiled, component


@component
class Slack:
    """Accepts with a chance that falls from 1, at no worsening, to 0 at twice the temperature."""

    def build(self, scene: Scene) -> Acceptance:
        return _Slack()


@component
class NotWorse:
    """Accepts only what is cheaper or ties."""

    def build(self, scene: Scene) -> Acceptance:
        return _UpTo(0.0)


@component
class RandomWalk:
    """Accepts every solution of finite cost."""

    def build(self, scene: Scene) -> Acceptance:
        return _UpTo(sys.float_info.max)


@compiled
class _Slack:
    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        return delta <= 0 or delta < 2 * temperature * rng.unit()


@compiled
class _UpTo:
    limit: float

    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        return delta <= self.limit
