"""An instance's candidate lists, each made when first asked for."""

from collections.abc import Callable

import attrs
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heurx import Array

from ..cities import Cities
from .alpha import alpha_lists
from .nearby import candidate_lists
from .options import Nearness

_ALPHA_POOL = 8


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
        if nearness == "curve":
            return _along(self.curve(), count)
        if nearness == "alpha" and count < len(self.cities) - 1 and len(self.cities) > 3:
            return alpha_lists(self.cities, self.get(max(count, _ALPHA_POOL), False, "quadrant"), count)
        return candidate_lists(self.cities, count, incoming=incoming)


def _along(curve: Array, count: int) -> Array:
    lists = np.empty((len(curve), count), np.int32)
    for rank in range(count):
        lists[curve, rank] = np.roll(curve, (rank // 2 + 1) * (-1) ** rank)
    return lists
