"""The (1+λ) evolution strategy, which lets any encoding be searched in batches."""

import zlib
from collections.abc import Mapping
from functools import partial
from typing import ClassVar, TypeAlias

import numpy as np

from heurx import Array, Neighbourhood, Scene, Search, component, option
from heurx_cma_es.coordinates import coordinates_of
from heurx_cma_es.pricing import Pricing, in_numpy

_SHARE_WITH_ANOTHER_MOVE, _FURTHER_MOVES = 0.2, 4
_MOST_REMEMBERED = 10_000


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
        self._tried: set[int] = set()

    def of(self, parent: Array, count: int) -> Array:
        """A mutant that was tried lately is mutated further, as a repeat would leave a process idle."""
        rows, generator = np.tile(parent, (count, 1)), self.pricing.generator
        if len(self._tried) > _MOST_REMEMBERED:
            self._tried.clear()
        self._tried.add(zlib.crc32(parent.tobytes()))
        for row, changes in zip(rows, generator.geometric(1 - _SHARE_WITH_ANOTHER_MOVE, count), strict=True):
            for change in range(1, changes + _FURTHER_MOVES):
                index = self._ends.searchsorted(generator.random() * self._ends[-1])
                self.moves[index].mutate(row, self.pricing.run.rng)
                if change >= changes and (mark := zlib.crc32(row.tobytes())) not in self._tried:
                    self._tried.add(mark)
                    break
        return rows

    def improved(self, parent: Array, cost: float, count: int) -> Array:
        """The best of a parent and `count` mutants, which are priced a batch at a time."""
        for _ in range(0, count, self.pricing.batch):
            rows = self.of(parent, self.pricing.batch)
            costs = self.pricing.costs_of_rows(rows)
            if costs.min() <= cost:
                parent, cost = rows[costs.argmin()], costs.min()
        return parent
