"""A quasi-Newton descent that needs only costs: BFGS on finite differences, projected onto the bounds."""

import itertools
import math
from collections import deque
from functools import partial
from typing import ClassVar

import numpy as np

from heurx import Array, Instance, Scene, Search, component, option
from heurx_cma_es.coordinates import REAL, coordinates_of
from heurx_cma_es.line_search import search_line
from heurx_cma_es.pricing import Pricing, in_numpy

MOST_REALS = 2000
_FIRST_STEP = 0.2
# For each value.
_CALLS_FOR_A_DESCENT = 95
_MOST_STARTS_IN_A_CHAIN = 100
_ROUNDING = 1e-14
# Shares of the square root of the precision, which is the usual difference for a value of size one.
_FORWARD, _CENTRAL = 0.1, 1.0
_MOST_SCALING = 1000.0
# A descent that gains less than this share of its distance from the best will never get there.
_HOPELESS = 1e-3


@component
class QuasiNewton:
    """Estimates the gradient from a small step in each real value, and learns the curvature as it descends.

    An iteration is a gradient and a line search. It is by far the quickest search where the cost is smooth,
    and of no use where it is noisy or has steps. Values that are not real stay as they are.
    """

    kind: ClassVar[str] = "quasi-newton"
    in_numpy: ClassVar[bool] = True
    method: ClassVar[str] = "BFGS with finite differences"

    starts: int | None = option(
        None,
        "Descents at most, all but the first from random points. In a chain, one if the budget is small.",
        minimum=1,
        maximum=10**9,
    )
    give_way: bool | None = option(
        None, "End on a plateau, or when three descents meet. By default it does so in a chain."
    )

    def refusal(self, instance: Instance) -> str | None:
        size = coordinates_of(instance.encoding).count_of(REAL)
        return None if 0 < size <= MOST_REALS else f"it needs from 1 to {MOST_REALS:,} real numbers"

    def build(self, scene: Scene) -> Search:
        coordinates = coordinates_of(scene.instance.encoding)
        size = coordinates.count_of(REAL)
        give_way = scene.stage.share < 1 if self.give_way is None else self.give_way
        affordable = (
            1 if scene.budget.evaluations() < _CALLS_FOR_A_DESCENT * size else _MOST_STARTS_IN_A_CHAIN
        )
        starts = self.starts or (affordable if give_way else None)
        scene.resolve(self, starts=starts, give_way=give_way)
        return in_numpy(scene, coordinates.first(size), partial(self._search, starts, give_way))

    def _search(self, starts: int | None, give_way: bool, pricing: Pricing) -> None:
        point, cost = pricing.start()
        first, least, most = point, math.inf, -math.inf
        for start in itertools.count(1):
            descent = _Descent(pricing, point, cost)
            descent.descend(200 + 20 * len(point) if give_way else 2**62)
            least, most = min(least, descent.cost), max(most, descent.cost)
            one_minimum = start >= 3 and math.isclose(least, most, rel_tol=1e-6, abs_tol=1e-9)
            if start == starts or (give_way and (one_minimum or not descent.cost < cost)):
                return
            points = pricing.coordinates.random_points(pricing.batch, first, pricing.generator)
            costs = pricing.costs(points)
            point, cost = points[costs.argmin()], costs.min()


class _Descent:
    """The gradient, the direction and the inverse Hessian are in units of each value's range."""

    def __init__(self, pricing: Pricing, point: Array, cost: float) -> None:
        self.pricing, self.point, self.cost = pricing, point, float(cost)
        self.low, self.high = pricing.coordinates.low, pricing.coordinates.high
        self.widths, self.central = pricing.coordinates.widths, False
        self._precision = float(np.finfo(pricing.template.dtype).eps)
        self._inverse: Array | None = None

    def descend(self, most_iterations: int) -> None:
        gradient, gains = self._gradient(), deque[float](maxlen=3)
        for _ in range(most_iterations):
            if not gradient.any():
                return
            before, cost_before, previous = self.point, self.cost, gradient
            self._search_line(self._direction(gradient), gradient)
            gains.append(cost_before - self.cost)
            stuck, behind = gains[-1] <= _ROUNDING * abs(self.cost), self.cost - self.pricing.run.best_cost
            if (stuck and self.central) or ((stuck or len(gains) == 3) and sum(gains) < _HOPELESS * behind):
                return
            # Near a minimum, the error of a forward difference is larger than the gradient.
            self.central |= stuck
            gradient = self._gradient()
            if not stuck:
                self._learn((self.point - before) / self.widths, gradient - previous)

    def _gradient(self) -> Array:
        """Forward differences, or central ones for as many values as fill the batch."""
        self.pricing.next_iteration()
        point, size = self.point, len(self.point)
        count = 2 * size if self.central else min(2 * size, self.pricing.in_batches(size))
        share = (_CENTRAL if self.central else _FORWARD) * math.sqrt(self._precision)
        sizes = share * np.maximum(self.widths, abs(point))
        sizes = np.minimum(sizes, (self.high - self.low) / 2)
        sizes = np.where(point + sizes > self.high, -sizes, sizes)
        ends = np.clip([point + sizes, point - sizes], self.low, self.high).astype(
            self.pricing.template.dtype
        )
        points, probes = np.tile(point, (count, 1)), np.arange(count)
        points[probes, probes % size] = ends.ravel()[:count]
        costs = np.full(2 * size, math.inf)
        costs[:count] = self.pricing.costs(points)
        # A probe that has no finite cost gives way to the point itself.
        usable = np.isfinite(costs).reshape(2, size)
        costs, ends = np.where(usable, costs.reshape(2, size), self.cost), np.where(usable, ends, point)
        with np.errstate(all="ignore"):
            gradient = (costs[0] - costs[1]) / (ends[0] - ends[1]) * self.widths
            return np.where(abs(gradient) < 1e150, gradient, 0.0)

    def _direction(self, gradient: Array) -> Array:
        free = ~(((self.point <= self.low) & (gradient > 0)) | ((self.point >= self.high) & (gradient < 0)))
        gradient = gradient * free
        if self._inverse is None:
            return -_FIRST_STEP * math.sqrt(free.sum()) * gradient / (math.hypot(*gradient) or 1.0)
        direction = -self._inverse.dot(gradient)
        if not free.all():
            # The inverse of the Hessian of the free values is a Schur complement of the whole inverse.
            held = ~free
            pull = np.linalg.lstsq(self._inverse[np.ix_(held, held)], direction[held])[0]
            direction = (direction - self._inverse[:, held].dot(pull)) * free
        return direction  # type: ignore[no-any-return]

    def _search_line(self, direction: Array, gradient: Array) -> None:
        slope, origin, pricing = float(direction.dot(gradient)), self.point, self.pricing

        def costs_at(lengths: Array) -> Array:
            points = np.clip(origin + lengths[:, None] * (direction * self.widths), self.low, self.high)
            costs = pricing.costs(points)
            if costs.min() < self.cost:
                self.point, self.cost = points[costs.argmin()], float(costs.min())
            return costs

        if -math.inf < slope < 0:
            search_line(costs_at, self.cost, slope, pricing.batch)

    def _learn(self, step: Array, change: Array) -> None:
        """The BFGS update, which is left out where the cost curves downwards."""
        curvature = float(step.dot(change))
        if not curvature > 1e-12 * math.hypot(*step) * math.hypot(*change) > 1e-200:
            return
        if self._inverse is None:
            self._inverse = np.eye(len(step)) * (step.dot(step) / curvature)
        mapped = self._inverse.dot(change)
        ratio = curvature / change.dot(mapped)
        if ratio > 1:
            # BFGS is slow to lengthen steps that are too short (Al-Baali 1998).
            ratio = min(ratio, _MOST_SCALING)
            self._inverse *= ratio
            mapped *= ratio
        half = np.outer(step / curvature, (1 + change.dot(mapped) / curvature) / 2 * step - mapped)
        self._inverse += half + half.T
