"""Crossovers of permutations."""

import numpy as np

from heurx import Array, Crossover, Rng, Scene, compiled, component
from heurx_ga.crossovers.cuts import stretch


@component
class Order:
    """A stretch of the first parent stays in place; after it come the rest, in the second's order.

    The second parent is read from the end of the stretch, and round to its start (Davis 1985).
    """

    def build(self, scene: Scene) -> Crossover:
        return _Order(np.zeros(scene.instance.encoding.size, np.bool_))


@component
class PartiallyMapped:
    """The second parent, with the genes of a stretch of the first swapped into their places.

    After Goldberg and Lingle (1985).
    """

    def build(self, scene: Scene) -> Crossover:
        return _PartiallyMapped(scene.instance.encoding.row())


@compiled
class _Order:
    kept: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        size = len(child)
        start, end = stretch(size, rng)
        for index in range(size):
            child[index], self.kept[first[index]] = first[index], start <= index < end
        # Negative indices run from the end of the stretch to the end of the row.
        free = end - size
        for index in range(end - size, end):
            if not self.kept[second[index]]:
                child[free] = second[index]
                free += 1


@compiled
class _PartiallyMapped:
    position: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        start, end = stretch(len(child), rng)
        for index in range(len(child)):
            child[index], self.position[second[index]] = second[index], index
        for index in range(start, end):
            displaced, vacated = child[index], self.position[first[index]]
            child[vacated], self.position[displaced] = displaced, vacated
            child[index] = first[index]
