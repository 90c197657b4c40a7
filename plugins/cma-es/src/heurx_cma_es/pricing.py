"""How searches that work on vectors in numpy reach the run."""

import contextlib
import math
from collections.abc import Callable
from typing import cast

import numpy as np

from heurx import Array, Constrained, Scene, Search, Solution, compiled
from heurx_cma_es.coordinates import Coordinates
from heurx_cma_es.weights import RuleWeights

_SMALLEST_BATCH = 2


class BudgetSpent(Exception):  # noqa: N818 - it is no error
    """Ends a search, wherever it is."""


class Pricing:
    """Prices points as batches of rows. Values that are no coordinates are those of `template`."""

    def __init__(self, scene: Scene, coordinates: Coordinates) -> None:
        self.run, self.coordinates, self.template = scene.run, coordinates, scene.instance.encoding.row()
        # With pairs at the least, a run is the same on one process and on two.
        self.batch = max(_SMALLEST_BATCH, scene.instance.batch_size)
        self.run.store_best(self.template)
        self.generator = np.random.default_rng([int(scene.rng.state), self.run.evaluations])
        adapts = isinstance(scene.solution, Constrained) and scene.stage.spelled("penalty") == "adaptive"
        self.weights = RuleWeights(scene.solution.rules) if adapts else None
        self._repairs = type(scene.solution).repair.py_func is not Solution.repair.py_func  # type: ignore[attr-defined]
        self._logs = np.flatnonzero(coordinates.log_bounds[:, 0])
        whole_rows = np.array_equal(coordinates.cells, np.arange(len(self.template)))
        self._points_are_rows = whole_rows and self.template.dtype == np.float64 and not len(self._logs)

    def start(self) -> tuple[Array, float]:
        """The best point so far, and its cost."""
        if self.weights is not None:
            point = self.coordinates.point(self.template)
            return point, self.costs(point[None])[0]
        return self.coordinates.point(self.template), self.run.best_cost

    def next_iteration(self) -> None:
        if not self.run.next_iteration():
            raise BudgetSpent
        if self.weights is not None:
            self.weights.adapt(self.run.best_violation <= 0)

    def in_batches(self, count: int) -> int:
        """The least number from `count` up that leaves no process idle."""
        return self.batch * math.ceil(count / self.batch)

    def rows(self, points: Array) -> Array:
        if self._points_are_rows and not self._repairs:
            return points
        rows, cells = np.tile(self.template, (len(points), 1)), self.coordinates.cells
        rows[:, cells] = points
        if len(logs := self._logs):
            rows[:, cells[logs]] = np.clip(np.exp(points[:, logs]), *self.coordinates.log_bounds[logs].T)
        return rows

    def costs(self, points: Array) -> Array:
        """The points must be within the bounds, and whole where they should be."""
        return self.costs_of_rows(self.rows(points))

    def costs_of_rows(self, rows: Array) -> Array:
        run, costs = self.run, np.empty(len(rows))
        for row in rows if self._repairs else ():
            run.solution.repair(row, run.rng)
        if self.weights is not None:
            return self._weighted_costs(rows, self.weights)
        if run.evaluate_many(rows, costs, np.empty(len(rows))) < len(rows):
            raise BudgetSpent
        return costs

    def _weighted_costs(self, rows: Array, weights: RuleWeights) -> Array:
        """The solution's own weights stay at zero, so that the cost and each violation are known apart."""
        run, costs, violations = self.run, np.empty(len(rows)), np.empty((len(rows), len(weights.values)))
        run.foresee(rows)
        for index, row in enumerate(rows):
            if not run.going():
                raise BudgetSpent
            costs[index] = run.evaluate(row)
            violations[index] = run.solution.violations  # type: ignore[attr-defined]
        return weights.penalised(costs, violations)


def in_numpy(scene: Scene, coordinates: Coordinates, search: Callable[[Pricing], None]) -> Search:
    """The part for a search whose work is linear algebra, which numpy does with nothing to compile."""

    def perform() -> None:
        with contextlib.suppress(BudgetSpent):
            search(Pricing(scene, coordinates))

    return cast(Search, _InNumpy(perform))


@compiled
class _InNumpy:
    """A field, since whatever an `in_python` method calls is compiled, even in a short run."""

    search: Callable[[], None]
