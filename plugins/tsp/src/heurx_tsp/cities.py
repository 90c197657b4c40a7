"""The data of one travelling salesman instance, whatever it was read from."""

import math
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .distances import METRICS, Reals, geo_radians, unit_vectors


@attrs.frozen(kw_only=True, eq=False)
class Cities:
    """Cities 0 to n - 1, with either `points` and a metric or a `matrix` (metric EXPLICIT).

    `ids` are the source's own names for the cities. GEO and GREAT_CIRCLE points are (latitude, longitude).
    The matrix has a zero diagonal. `display` holds drawing positions that have no bearing on distances.
    `names` are a second way to call the cities, and `reading` says how a table was read. Where there is no
    road, the matrix holds at least `no_road`, which is more than any choice of roads can save. With
    `has_dummy`, city 0 is at distance 0 from all others: it joins the ends of an open tour.
    """

    name: str
    ids: NDArray[Any]
    metric: str
    points: Reals | None = None
    matrix: Reals | None = None
    fixed_edges: NDArray[np.int32] = attrs.field(factory=lambda: np.empty((0, 2), np.int32))
    display: Reals | None = None
    names: NDArray[Any] | None = None
    no_road: float | None = None
    reading: str = ""
    has_dummy: bool = False
    symmetric: bool = attrs.field()

    def __len__(self) -> int:
        return len(self.ids)

    @symmetric.default
    def _is_symmetric(self) -> bool:
        return self.matrix is None or np.array_equal(self.matrix, self.matrix.T)

    @cached_property
    def whole_distances(self) -> bool:
        if self.matrix is None:
            return self.metric not in ("EUCLIDEAN", "GREAT_CIRCLE")
        return all((row == np.floor(row)).all() for row in self.matrix)

    @cached_property
    def space(self) -> Reals | None:
        """Points whose straight-line distances rank as the metric's do: unit vectors for the earth."""
        if self.points is None or self.metric not in ("GEO", "GREAT_CIRCLE"):
            return self.points
        return unit_vectors(geo_radians(self.points) if self.metric == "GEO" else np.radians(self.points))

    @property
    def plane(self) -> Reals | None:
        """(x, y) of each city on a map, if it has a place."""
        if self.points is None:
            return self.display
        return self.points[:, ::-1] if self.metric in ("GEO", "GREAT_CIRCLE") else self.points[:, :2]

    def reordered(self, order: NDArray[np.intp]) -> "Cities":
        """The same instance of points, with city `order[i]` as city i."""
        assert self.points is not None
        numbers = np.empty(len(order), np.int32)
        numbers[order] = np.arange(len(order))
        points = self.points.take(order, axis=0)
        names = None if self.names is None else self.names[order]
        return attrs.evolve(
            self, ids=self.ids[order], names=names, points=points, fixed_edges=numbers[self.fixed_edges]
        )

    def distances(self, a: ArrayLike, b: ArrayLike) -> Reals:
        """The distance from each city of `a` to its counterpart in `b`; the two broadcast."""
        a, b = np.asarray(a, np.intp), np.asarray(b, np.intp)
        if self.matrix is not None:
            return np.asarray(self.matrix[a, b])
        assert self.points is not None
        lengths = METRICS[self.metric](self.points.take(a, axis=0), self.points.take(b, axis=0))
        return np.where((a == b) | (a * b == 0) if self.has_dummy else a == b, 0.0, lengths)

    def tour_length(self, order: ArrayLike) -> float:
        """The length of the closed tour, summed without rounding error."""
        return math.fsum(self.distances(order, np.roll(order, -1)).data)

    def missing_roads(self, order: ArrayLike) -> NDArray[np.intp]:
        """The legs of the tour that have no road, as pairs of cities."""
        if self.no_road is None:
            return np.empty((0, 2), np.intp)
        legs = np.column_stack([order, np.roll(order, -1)])
        missing: NDArray[np.intp] = legs[self.distances(*legs.T) >= self.no_road]
        return missing

    def missing_fixed_edges(self, order: ArrayLike) -> NDArray[np.int32]:
        """The fixed edges that the tour lacks. They have a direction only if the distances do."""
        if not len(self.fixed_edges):
            return self.fixed_edges
        following = np.empty(len(self), np.intp)
        following[np.asarray(order)] = np.roll(order, -1)
        tails, heads = self.fixed_edges.T
        present = (following[tails] == heads) | (self.symmetric & (following[heads] == tails))
        missing: NDArray[np.int32] = self.fixed_edges[~present]
        return missing
