"""A first solution for the searches that do not build their own."""

from typing import Any

import numpy as np

from heurx import REMOVED, Array, Construction, Rng, Scene, compiled, component, helper

from .partial import ListsPartial
from .prices import ForLists


@component
class CheapestInsertion(ForLists):
    """Inserts the items in a random order, each in its cheapest place, breaking rules only where it must."""

    def build(self, scene: Scene) -> Construction:
        engine: Any = scene.instance.engine
        return _Inserter(
            engine.partial_of(engine.solution(), scene.run, None), np.arange(len(engine.lists.items))
        )


@compiled
class _Inserter:
    """It works on a solution of its own, since the run's may be in use."""

    partial: ListsPartial
    order: Array

    @helper(inline=False)
    def construct(self, row: Array, rng: Rng) -> None:
        partial, solution = self.partial, self.partial.solution
        for position in range(len(row)):
            solution.values[position] = position
        rng.shuffle(solution.values)
        solution.refresh()
        partial.prices.review(rng)
        rng.shuffle(self.order)
        for item in self.order:
            partial.remove(item)
        for item in self.order:
            _, number, predecessor = partial.cheapest(item, 0.0, rng)
            if number == REMOVED:
                solution.undo()
                break
            partial.insert(item, number, predecessor)
        solution.keep()
        solution.store(row)
