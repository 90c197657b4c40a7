"""An instance's candidate lists, each made when first asked for."""

from collections.abc import Callable
from functools import cached_property

import attrs
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heurx import Array

from ..cities import Cities
from .alpha import alpha_lists
from .nearby import candidate_lists
from .options import Nearness

_ALPHA_POOL = 8
_LIKELY_ENDS = 0.05


@attrs.define
class CandidateLists:
    cities: Cities
    curve: Callable[[], Array]
    _made: dict[tuple[int, bool, Nearness], Array] = attrs.field(factory=dict, init=False)

    def get(self, count: int, incoming: bool, nearness: Nearness) -> Array:
        key = min(count, len(self.cities) - 1), incoming and not self.cities.symmetric, nearness
        if key not in self._made:
            self._made[key] = self._make(*key)
        return self._made[key]

    def _make(self, count: int, incoming: bool, nearness: Nearness) -> Array:
        if count == 0:
            # A lone city is its own candidate, so that there is always a move to draw.
            return np.zeros((1, 1), np.int32)
        if nearness == "all":
            # Each row is a view of the cities that follow its own, so that no square is laid out.
            n = len(self.cities)
            return sliding_window_view(np.arange(1, 2 * n - 1, dtype=np.int32) % n, n - 1)
        if self.cities.has_dummy and self.cities.symmetric and len(self.cities) > 2:
            return self._with_dummy(count, nearness)
        if nearness == "curve":
            return _along(self.curve(), count)
        if nearness == "alpha" and count < len(self.cities) - 1 and len(self.cities) > 3:
            return alpha_lists(self.cities, self.get(max(count, _ALPHA_POOL), False, "quadrant"), count)
        return candidate_lists(self.cities, count, incoming=incoming)

    def _with_dummy(self, count: int, nearness: Nearness) -> Array:
        """Remote cities make the best ends, so the dummy heads their lists, and they make up its own.

        In every list it would draw random walks and chains away from where they work.
        """
        cities, n = self.cities, len(self.cities)
        near = self._of_stops.get(count, False, nearness) + 1
        remote = 1 + np.argsort(-cities.distances(np.arange(1, n), near[:, :2][:, -1]), kind="stable")
        lists = np.zeros((n, count), np.int32)
        lists[0], lists[1:, count - near.shape[1] :] = remote[:count], near
        has_free_end = (cities.fixed_edges == 0).sum() < 2
        if has_free_end and 1 < count < n - 1:
            likely = remote[: max(2 * count, int(_LIKELY_ENDS * n))]
            lists[likely, 0], lists[likely, 1:] = (
                0,
                self._of_stops.get(count - 1, False, nearness)[likely - 1] + 1,
            )
        return lists

    @cached_property
    def _of_stops(self) -> "CandidateLists":
        cities = self.cities
        stops = attrs.evolve(
            cities,
            ids=cities.ids[1:],
            points=None if cities.points is None else cities.points[1:],
            matrix=None if cities.matrix is None else np.ascontiguousarray(cities.matrix[1:, 1:]),
            fixed_edges=cities.fixed_edges[(cities.fixed_edges > 0).all(axis=1)] - 1,
            has_dummy=False,
        )
        return CandidateLists(stops, lambda: self.curve()[self.curve() > 0] - 1)


def _along(curve: Array, count: int) -> Array:
    lists = np.empty((len(curve), count), np.int32)
    for rank in range(count):
        lists[curve, rank] = np.roll(curve, (rank // 2 + 1) * (-1) ** rank)
    return lists
