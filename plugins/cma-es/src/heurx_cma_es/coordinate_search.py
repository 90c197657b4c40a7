"""Global line searches along all axes at once (Brent-STEP; Baudiš and Pošík 2015)."""

from functools import partial
from typing import ClassVar

import numpy as np

from heurx import Array, Instance, Scene, Search, component, option
from heurx_cma_es.coordinates import REAL, Coordinates, coordinates_of
from heurx_cma_es.pricing import Pricing, in_numpy

MOST_VALUES = 2000
_MOST_ROUNDS = 250
# Rounds without a gain.
_LEAST_PATIENCE, _MOST_PATIENCE = 4, 60
# The share by which joint changes may differ from the sum of the single ones.
_INTERACTION = 0.01


@component
class CoordinateSearch:
    """Tries another value on each axis, then takes all the changes that paid at once.

    An iteration is one such round. It remembers each axis's costs for as long as the changes add up, so where
    the cost is a sum of one term for each value it finds the global minimum, however rugged the terms are.
    """

    kind: ClassVar[str] = "coordinate-search"
    in_numpy: ClassVar[bool] = True
    method: ClassVar[str] = "coordinate search by interleaved line searches (Brent-STEP)"

    give_way: bool | None = option(
        None, "End once values interact or gains cease. By default it does so in a chain."
    )

    def refusal(self, instance: Instance) -> str | None:
        size = len(coordinates_of(instance.encoding).cells)
        return None if 0 < size <= MOST_VALUES else f"it needs from 1 to {MOST_VALUES:,} numbers or choices"

    def build(self, scene: Scene) -> Search:
        coordinates = coordinates_of(scene.instance.encoding)
        give_way = scene.stage.share < 1 if self.give_way is None else self.give_way
        rounds = scene.budget.evaluations() / len(coordinates.cells)
        patience = min(max(_LEAST_PATIENCE, rounds / 3), _MOST_PATIENCE)
        scene.resolve(self, give_way=give_way)
        return in_numpy(scene, coordinates, partial(self._search, give_way, patience))

    def _search(self, give_way: bool, patience: float, pricing: Pricing) -> None:
        reach = 1.0
        while True:
            pricing.run.store_best(pricing.template)
            point, cost = pricing.start()
            self._search_lines(
                pricing, _Lines(pricing.coordinates, point, reach, pricing.generator), cost, patience
            )
            if give_way:
                return
            # Where values interact, what was learnt of an axis is soon stale, so the lines must be short.
            reach *= 1.5 if pricing.run.best_cost < cost else 0.3
            reach = reach if 1e-12 < reach < 1 else 1.0

    def _search_lines(self, pricing: Pricing, lines: "_Lines", cost: float, patience: float) -> None:
        expected, promised, idle = cost, 0.0, 0
        for turn in range(_MOST_ROUNDS):
            pricing.next_iteration()
            values = lines.proposals(turn, 1e-12 * abs(cost) + 1e-300)
            axes = np.roll(np.flatnonzero(~np.isnan(values)), turn)
            moved = int(promised > 0)
            # Axes take turns to sit out a round, so that batches are full.
            axes = axes[: max(pricing.batch, (len(axes) + moved) // pricing.batch * pricing.batch) - moved]
            points = np.tile(lines.point, (len(axes) + moved, 1))
            points[np.arange(len(axes)), axes] = values[axes]
            if not len(points):
                return
            costs = pricing.costs(points)
            cost = float(costs[-1]) if moved else cost
            if not abs(cost - expected) <= _INTERACTION * promised + 1e-12 * abs(cost) < np.inf:
                return
            promised = lines.note(axes, values[axes], costs[: len(axes)] - cost)
            expected, idle = cost - promised, 0 if promised > 1e-12 * abs(cost) else idle + 1
            if idle >= patience:
                return


class _Lines:
    """For each axis, the sorted values that were tried, and what each adds to the cost of `point`."""

    def __init__(
        self, coordinates: Coordinates, point: Array, reach: float, generator: np.random.Generator
    ) -> None:
        self.point, self.whole = point.copy(), coordinates.kinds != REAL
        self.values, self.rises = point[:, None].copy(), np.zeros((len(point), 1))
        low, high = coordinates.box(point)
        low, high = point + reach * (low - point), point + reach * (high - point)
        seeds = np.array([generator.uniform(low, high), low, high])
        self._seeds = np.clip(np.where(self.whole, np.rint(seeds), seeds), coordinates.low, coordinates.high)
        self._axes = np.arange(len(point))

    def proposals(self, turn: int, tolerance: float) -> Array:
        """The next value for each axis, or NaN where none is left."""
        values = np.full(len(self.point), np.nan)
        with np.errstate(all="ignore"):
            if self.values.shape[1] > 1:
                values = self._easiest_gaps(tolerance)
            if self.values.shape[1] > 2 and turn % 10:
                vertices = self._vertices(tolerance)
                values = np.where(np.isnan(vertices), values, vertices)
        for seed in self._seeds[::-1] if turn < 10 else ():
            values = np.where((self.values == seed[:, None]).any(axis=1), values, seed)
        return values

    def note(self, axes: Array, values: Array, rises: Array) -> float:
        """Move `point` to the best value on each axis, and return what that should gain."""
        new = np.full((2, len(self.point)), np.nan)
        new[0, axes], new[1, axes] = values, np.minimum(rises, 1e150)
        gains = np.fmax(-new[1], 0.0)
        self.point = np.where(gains > 0, new[0], self.point)
        values, rises = np.column_stack([self.values, new[0]]), np.column_stack([self.rises, new[1]])
        order = self._axes[:, None], values.argsort(axis=1, kind="stable")
        self.values, self.rises = values[order], rises[order] + gains[:, None]
        return float(gains.sum())

    def _easiest_gaps(self, tolerance: float) -> Array:
        """The middle of the gap in which the flattest parabola could reach a new best (STEP)."""
        values, roots = self.values, np.sqrt(self.rises + tolerance)
        gaps = values[:, 1:] - values[:, :-1]
        ease = np.where(gaps > self.whole[:, None], gaps / (roots[:, 1:] + roots[:, :-1]), -1.0)
        at = self._axes, ease.argmax(axis=1)
        return self._rounded(values[at] + gaps[at] / 2, values[at], values[at] + gaps[at], ease[at] > 0)

    def _vertices(self, tolerance: float) -> Array:
        """The vertex of the lowest parabola through three neighbours, if that promises a new best."""
        values, rises = self.values, self.rises
        gaps = values[:, 1:] - values[:, :-1]
        slopes = (rises[:, 1:] - rises[:, :-1]) / gaps
        curvatures = (slopes[:, 1:] - slopes[:, :-1]) / (gaps[:, 1:] + gaps[:, :-1])
        shifts = -(slopes[:, :-1] / curvatures + gaps[:, :-1]) / 2
        brackets = (slopes[:, :-1] < 0) & (slopes[:, 1:] > 0)
        lows = np.where(brackets, rises[:, 1:-1] - curvatures * shifts**2, np.inf)
        at = self._axes, lows.argmin(axis=1)
        left, middle, right, shift = values[at], values[:, 1:][at], values[:, 2:][at], shifts[at]
        # Parabolas close in slowly from one side, so a lopsided bracket is cut at its golden section.
        near, far = (
            np.minimum(middle - left, right - middle),
            np.where(right - middle > middle - left, right, left) - middle,
        )
        shift = np.where(
            abs(far) > 20 * near, np.sign(far) * np.maximum(abs(shift), np.sqrt(near * abs(far)) / 2), shift
        )
        vertices = self._rounded(middle + shift, left, right, lows[at] < -tolerance)
        return np.where(vertices == middle, np.nan, vertices)

    def _rounded(self, values: Array, left: Array, right: Array, wanted: Array) -> Array:
        values = np.where(self.whole, np.rint(values) + 0.0, values)
        return np.where(wanted & (left < values) & (values < right), values, np.nan)
