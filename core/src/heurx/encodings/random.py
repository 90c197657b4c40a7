"""Random solutions."""

from heurx.compiler import Array, compiled
from heurx.composition.scene import Scene
from heurx.engine.rng import Rng
from heurx.options import component
from heurx.protocols.solution import Solution


@component
class RandomPermutation:
    """Every order is equally likely; then the problem repairs it, if it has constraints."""

    def build(self, scene: Scene) -> "_Shuffler":
        return _Shuffler(scene.solution)


@compiled
class _Shuffler:
    solution: Solution

    def construct(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = index
        rng.shuffle(row)
        self.solution.repair(row, rng)
