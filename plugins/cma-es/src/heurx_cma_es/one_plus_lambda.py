"""The (1+λ) evolution strategy, which lets any encoding be searched in batches."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar, TypeAlias

import numpy as np

from heurx import Array, Neighbourhood, Scene, Search, component, option
from heurx_cma_es.coordinates import coordinates_of
from heurx_cma_es.pricing import Pricing, in_numpy

_SHARE_WITH_ANOTHER_MOVE = 0.2


@component
class OnePlusLambda:
    """Prices a batch of mutants of one parent at once, and goes on from the best of them if it is no worse.

    An iteration is a generation. Early in the budget it also takes one that is a little worse, as threshold
    accepting does.
    """

    kind: ClassVar[str] = "one-plus-lambda"
    roles: ClassVar[Mapping[str, str | None]] = {"neighbourhood": None}

    population: int | None = option(
        None, "Mutants in a generation; by default a batch.", minimum=1, maximum=10**6
    )
    threshold: float = option(
        0.3, "The worsening allowed at first, as a share of a typical one.", minimum=0, tune=(0.0, 1.0)
    )

    @property
    def method(self) -> str:
        return "(1+λ) evolution strategy" + ", with threshold accepting" * (self.threshold > 0)

    def build(self, scene: Scene) -> Search:
        moves = [(scene.part("neighbourhood", needs=["mutate"]), 1.0)]
        return in_numpy(scene, coordinates_of(scene.instance.encoding).first(0), partial(self._search, moves))

    def _search(self, moves: "Mutants.Moves", pricing: Pricing) -> None:
        mutants, parent, cost = Mutants(pricing, moves), pricing.template, pricing.run.best_cost
        typical = 0.0
        while True:
            pricing.next_iteration()
            rows = mutants.of(parent, self.population or pricing.batch)
            costs = pricing.costs_of_rows(rows)
            best = float(costs.min())
            if cost < best < 1e50:
                typical += (best - cost - typical) * (0.05 if typical else 1.0)
            if best <= cost + self.threshold * typical * 2 * (1 - pricing.run.progress()) ** 2:
                parent, cost = rows[costs.argmin()], best


class Mutants:
    Moves: TypeAlias = list[tuple[Neighbourhood, float]]

    def __init__(self, pricing: Pricing, moves: Moves) -> None:
        self.pricing, self.moves = pricing, [part for part, _ in moves]
        self._ends = np.cumsum([weight for _, weight in moves])

    def of(self, parent: Array, count: int) -> Array:
        rows, generator = np.tile(parent, (count, 1)), self.pricing.generator
        for row, changes in zip(rows, generator.geometric(1 - _SHARE_WITH_ANOTHER_MOVE, count), strict=True):
            for index in self._ends.searchsorted(generator.random(changes) * self._ends[-1]):
                self.moves[index].mutate(row, self.pricing.run.rng)
        return rows

    def improved(self, parent: Array, count: int) -> Array:
        """The best of a parent and `count` mutants, which are priced a batch at a time."""
        cost, batch = None, self.pricing.batch
        for _ in range(0, count, batch):
            rows = self.of(parent, batch)
            if cost is None:
                rows[-1] = parent
            costs = self.pricing.costs_of_rows(rows)
            if cost is None or costs.min() <= cost:
                parent, cost = rows[costs.argmin()], costs.min()
        return parent
