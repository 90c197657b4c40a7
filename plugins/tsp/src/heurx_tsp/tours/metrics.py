"""Distances for compiled code. Final lengths are recomputed apart from these, by `Cities`."""

import math

import numpy as np

from heurx import Array, compiled

from ..cities import Cities
from ..distances import EARTH_RADIUS_KM, GEO_RADIUS, geo_radians

FORWARD, BACKWARD = 1, -1
_NEAREST, _UP, _EXACT = range(3)
_ROUNDINGS = {"EUC_2D": _NEAREST, "CEIL_2D": _UP, "EUCLIDEAN": _EXACT}
_FORMULAS = ("EUC", "MAN", "MAX", "ATT", "GEO", "EUCLIDEAN", "GREAT_CIRCLE")
_EUC, _MAN, _MAX, _ATT, _GEO, _EUCLIDEAN, _GREAT_CIRCLE = range(len(_FORMULAS))
# Up to here a table is quick to fill, and quicker to read than any formula but the plane's.
_MOST_TABULATED = 1000


@compiled
class Metric:
    def distance(self, a: int, b: int) -> float:
        raise NotImplementedError

    def along(self, a: int, b: int, direction: int) -> float:
        """The cost of having `b` next to `a` in that direction of the tour."""
        return self.distance(a, b)

    def offset(self) -> float:
        """What a tour's cost adds to the sum of its distances."""
        return 0.0

    def repair(self, row: Array) -> None:
        """Make an order of the cities hold every fixed edge."""


@compiled(unchecked=True)
class Planar(Metric):
    """Points are complex numbers: one index, and one load, fetch both coordinates."""

    points: Array
    rounding: int

    def distance(self, a: int, b: int) -> float:
        # Unsigned indices need no test for wrapping round.
        apart = self.points[np.uint64(a)] - self.points[np.uint64(b)]
        length = math.sqrt(apart.real * apart.real + apart.imag * apart.imag)
        if self.rounding == _NEAREST:
            return float(np.floor(length + 0.5))
        return float(np.ceil(length)) if self.rounding == _UP else length


@compiled
class Table(Metric):
    matrix: Array
    constant: float = 0.0

    def offset(self) -> float:
        return self.constant

    def distance(self, a: int, b: int) -> float:
        return float(self.matrix[a, b])

    def along(self, a: int, b: int, direction: int) -> float:
        return self.distance(a, b) if direction == FORWARD else self.distance(b, a)


@compiled
class Formula(Metric):
    """Every other metric. GEO points are in radians, and GREAT_CIRCLE ones are unit vectors."""

    points: Array
    formula: int

    def distance(self, a: int, b: int) -> float:
        if self.formula == _GEO:
            return self._geo(a, b)
        total = largest = squares = 0.0
        for axis in range(self.points.shape[1]):
            apart = abs(self.points[a, axis] - self.points[b, axis])
            total, largest, squares = total + apart, max(largest, apart), squares + apart * apart
        if self.formula == _ATT:
            return float(np.ceil(math.sqrt(squares / 10.0)))
        if self.formula == _GREAT_CIRCLE:
            return 2.0 * EARTH_RADIUS_KM * math.asin(min(math.sqrt(squares) / 2.0, 1.0))
        length = total if self.formula == _MAN else largest if self.formula == _MAX else math.sqrt(squares)
        return length if self.formula == _EUCLIDEAN else float(np.floor(length + 0.5))

    def _geo(self, a: int, b: int) -> float:
        points = self.points
        across = math.cos(points[a, 1] - points[b, 1])
        apart, together = math.cos(points[a, 0] - points[b, 0]), math.cos(points[a, 0] + points[b, 0])
        cosine = max(-1.0, min(1.0, 0.5 * ((1.0 + across) * apart - (1.0 - across) * together)))
        return 0.0 if a == b else float(np.floor(GEO_RADIUS * math.acos(cosine) + 1.0))


@compiled
class WithDummy(Metric):
    """City 0 is at distance 0 from all others."""

    inner: Metric

    def distance(self, a: int, b: int) -> float:
        return 0.0 if min(a, b) == 0 else self.inner.distance(a, b)


def metric_of(cities: Cities, offset: float = 0.0) -> Metric:
    if cities.matrix is not None:
        return Table(cities.matrix, offset)
    metric = _between_points(cities)
    return WithDummy(metric) if cities.has_dummy and not isinstance(metric, Table) else metric


def _between_points(cities: Cities) -> Metric:
    assert cities.points is not None
    if cities.metric in _ROUNDINGS and cities.points.shape[1] == 2:
        return Planar(
            np.ascontiguousarray(cities.points, float).view(complex).ravel(), _ROUNDINGS[cities.metric]
        )
    if len(cities) <= _MOST_TABULATED:
        each = np.arange(len(cities))
        return Table(cities.distances(each[:, None], each))
    assert cities.space is not None
    points = geo_radians(cities.points) if cities.metric == "GEO" else cities.space
    return Formula(points, _FORMULAS.index(cities.metric.removesuffix("_2D").removesuffix("_3D")))
