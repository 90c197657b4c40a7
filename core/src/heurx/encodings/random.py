"""Random solutions, and random values for single genes.

The problem then repairs each solution, if it has constraints and knows how.
"""

import math

import numpy as np

from heurx.compiler import Array, compiled, helper, state
from heurx.engine.scene import Scene
from heurx.options import component, option
from heurx.protocols.greedy import Genes
from heurx.protocols.rng import Rng
from heurx.protocols.solution import Solution


@component
class RandomPermutation:
    """Every order is equally likely."""

    def build(self, scene: Scene) -> Genes:
        return _Shuffler(scene.solution)


@component
class RandomBits:
    """Each bit is drawn on its own."""

    density: float = option(0.5, "The chance that a bit is 1.", minimum=0, maximum=1, tune=(0.05, 0.95))

    def build(self, scene: Scene) -> Genes:
        return _Coins(scene.solution, self.density)


@component
class RandomIntegers:
    """Each value is drawn on its own, and all are equally likely."""

    def build(self, scene: Scene) -> Genes:
        return _Dice(scene.solution, scene.instance.encoding.count)


@component
class RandomOrderedIntegers:
    """Each value is uniform between its bounds; without both, it is near the one it has or zero."""

    def build(self, scene: Scene) -> Genes:
        encoding = scene.instance.encoding
        widths = encoding.widths()
        first = np.clip(-(widths // 2), encoding.low, encoding.high - widths)
        return _Amounts(scene.solution, first, widths + 1)


@component
class RandomReals:
    """Each value is uniform between its bounds; without both, it is normal, near the one it has or zero."""

    def build(self, scene: Scene) -> Genes:
        return _Scatter(scene.solution, scene.instance.encoding.low, scene.instance.encoding.high)


@compiled
class _Discrete:
    solution: Solution
    first_other: int = state(0)

    def _other(self, value: int, count: int, trial: int, rng: Rng) -> int:
        """Trials run through the other numbers below `count`, from a random one on."""
        if trial == 0:
            self.first_other = rng.below(count - 1)
        return (value + 1 + (self.first_other + trial) % max(1, count - 1)) % count


@compiled
class _Shuffler(_Discrete):
    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = index
        rng.shuffle(row)
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        other = self._other(gene, len(row), trial, rng)
        row[gene], row[other] = row[other], row[gene]
        return trial < len(row) - 1


@compiled
class _Coins:
    solution: Solution
    density: float

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.unit() < self.density
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        row[gene] ^= 1
        return trial == 0


@compiled
class _Dice(_Discrete):
    count: int

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.below(self.count)
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        row[gene] = self._other(int(row[gene]), self.count, trial, rng)
        return trial < self.count - 1


@compiled
class _Amounts:
    solution: Solution
    first: Array
    counts: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            self.vary(row, index, 0, rng)
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        row[gene] = int(self.first[gene]) + int(rng.unit() * self.counts[gene])
        return bool(trial < self.counts[gene])


@compiled
class _Scatter:
    solution: Solution
    low: Array
    high: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            self.vary(row, index, 0, rng)
        self.solution.repair(row, rng)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        row[gene] = _random_real(self.low[gene], self.high[gene], rng)
        return True


@helper
def _random_real(low: float, high: float, rng: Rng) -> float:
    if math.isfinite(high - low):
        return min(high, rng.between(low, high))
    centre, offset = min(max(0.0, low), high), rng.normal()
    return centre + offset if low <= centre + offset <= high else centre - offset
