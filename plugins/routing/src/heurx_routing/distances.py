"""Distances between places. The same formulas serve numpy arrays and a model's expressions."""

from collections.abc import Callable
from typing import Any, Literal

import attrs
import numpy as np

from heurx import Array

Rounding = Literal["nearest", "up", "tenths", "exact"]
EARTH_RADIUS_KM = 6371.0088
# Beyond this, a matrix no longer fits the processor's cache, and computing each distance is as quick.
MOST_IN_A_MATRIX = 3000
_IN_WORDS = {
    "nearest": "rounded to whole numbers",
    "up": "rounded up",
    "tenths": "truncated to one decimal",
    "exact": "not rounded",
}


@attrs.frozen(eq=False)
class Distances:
    """A `matrix` from row to column, in which infinity is a missing road; or else found from `points`."""

    points: Array | None = None
    matrix: Array | None = None
    on_earth: bool = False
    rounding: Rounding = "exact"

    @property
    def scale(self) -> int:
        """`between` gives tenths as whole numbers, which add up exactly."""
        return 10 if self.rounding == "tenths" else 1

    def in_words(self) -> str:
        kind = "as given" if self.matrix is not None else "great-circle km" if self.on_earth else "Euclidean"
        return f"{kind}, {_IN_WORDS[self.rounding]}"

    def between(self, first: Any, second: Any, table: Callable[[Array], Any] = np.asarray) -> Any:
        """`scale` times the distances. With `Model.table`, the places may be expressions."""
        if self.matrix is not None:
            return self._rounded(table(self.matrix)[first, second])
        axes = [table(np.ascontiguousarray(axis)) for axis in self._in_space().T]
        squares = [np.square(axis[first] - axis[second]) for axis in axes]
        straight = np.sqrt(sum(squares[1:], squares[0]))
        return self._rounded(2 * EARTH_RADIUS_KM * _arcsine(straight / 2) if self.on_earth else straight)

    def tabulated(self) -> Array | None:
        """All of `between`, unless it is better computed when needed."""
        if self.matrix is not None:
            return np.asarray(self._rounded(self.matrix))
        assert self.points is not None
        places = np.arange(len(self.points))
        return self.between(places[:, None], places) if len(places) <= MOST_IN_A_MATRIX else None

    def _in_space(self) -> Array:
        assert self.points is not None
        if not self.on_earth:
            return self.points.astype(float)
        latitude, longitude = np.radians(self.points.T)
        return np.stack(
            [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)], 1
        )

    def _rounded(self, distance: Any) -> Any:
        if self.rounding == "tenths":
            return np.floor(10 * distance + 1e-9)
        if self.rounding == "exact":
            return distance
        return np.floor(distance + 0.5) if self.rounding == "nearest" else np.ceil(distance)


def _arcsine(sine: Any) -> Any:
    """Expressions have no arcsine. The angle is halved three times, and a series is then good to 1e-10."""
    for _ in range(3):
        sine = sine / np.sqrt(2 + 2 * np.sqrt(np.maximum(1 - np.square(sine), 0)))
    square, series = np.square(sine), 63 / 2816
    for coefficient in (35 / 1152, 5 / 112, 3 / 40, 1 / 6, 1):
        series = series * square + coefficient
    return 8 * sine * series
