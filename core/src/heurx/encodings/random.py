"""Random solutions. The problem then repairs each, if it has constraints and knows how."""

import math

from heurx.compiler import Array, compiled, helper
from heurx.engine.scene import Scene
from heurx.options import component, option
from heurx.protocols.operators import Construction
from heurx.protocols.rng import Rng
from heurx.protocols.solution import Solution


@component
class RandomPermutation:
    """Every order is equally likely."""

    def build(self, scene: Scene) -> Construction:
        return _Shuffler(scene.solution)


@component
class RandomBits:
    """Each bit is drawn on its own."""

    density: float = option(0.5, "The chance that a bit is 1.", minimum=0, maximum=1, tune=(0.05, 0.95))

    def build(self, scene: Scene) -> Construction:
        return _Coins(scene.solution, self.density)


@component
class RandomIntegers:
    """Each value is drawn on its own, and all are equally likely."""

    def build(self, scene: Scene) -> Construction:
        return _Dice(scene.solution, scene.instance.encoding.count)


@component
class RandomReals:
    """Each value is uniform between its bounds; without both, it is normal, near the one it has or zero."""

    def build(self, scene: Scene) -> Construction:
        return _Scatter(scene.solution, scene.instance.encoding.low, scene.instance.encoding.high)


@compiled
class _Shuffler:
    solution: Solution

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = index
        rng.shuffle(row)
        self.solution.repair(row, rng)


@compiled
class _Coins:
    solution: Solution
    density: float

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.unit() < self.density
        self.solution.repair(row, rng)


@compiled
class _Dice:
    solution: Solution
    count: int

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.below(self.count)
        self.solution.repair(row, rng)


@compiled
class _Scatter:
    solution: Solution
    low: Array
    high: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = _random_real(self.low[index], self.high[index], rng)
        self.solution.repair(row, rng)


@helper
def _random_real(low: float, high: float, rng: Rng) -> float:
    if math.isfinite(high - low):
        return min(high, rng.between(low, high))
    centre, offset = min(max(0.0, low), high), rng.normal()
    return centre + offset if low <= centre + offset <= high else centre - offset
