"""Fixed edges as a metric: they are so cheap that no good tour lacks one, so moves need not know of them."""

import numpy as np

from heurx import Array, compiled, copy_into

from ..cities import Cities
from .metrics import FORWARD, Metric

_NONE = -1


@compiled
class FixedEdges(Metric):
    """Fixed edges form paths: `following` leads along each, and `first` marks where they start."""

    inner: Metric
    following: Array
    first: Array
    scratch: Array
    symmetric: bool
    bonus: float
    count: int

    def distance(self, a: int, b: int) -> float:
        fixed = self.following[a] == b or (self.symmetric and self.following[b] == a)
        return self.inner.distance(a, b) - (self.bonus if fixed else 0.0)

    def along(self, a: int, b: int, direction: int) -> float:
        return self.distance(a, b) if direction == FORWARD else self.distance(b, a)

    def offset(self) -> float:
        return self.inner.offset() + self.bonus * self.count

    def repair(self, row: Array) -> None:
        """Each path goes where its first city stood, unless the order has them all already."""
        kept = 0
        for place in range(len(row)):
            kept += self.distance(row[place - 1], row[place]) < self.inner.distance(
                row[place - 1], row[place]
            )
        if kept >= self.count:
            return
        filled = 0
        for start in row:
            city = int(start if self.first[start] else _NONE)
            while city != _NONE:
                self.scratch[filled] = city
                city, filled = self.following[city], filled + 1
        copy_into(row, self.scratch)


def with_fixed_edges(metric: Metric, cities: Cities) -> Metric:
    if not len(cities.fixed_edges):
        return metric
    n, following = len(cities), _paths(cities)
    first = ~np.isin(np.arange(n), following)
    scratch, count = np.empty(n, np.int32), len(cities.fixed_edges)
    return FixedEdges(metric, following, first, scratch, cities.symmetric, bonus_of(cities), count)


def bonus_of(cities: Cities) -> float:
    """What a fixed edge is made cheaper by: more than any tour can save without it."""
    n = len(cities)
    # By the triangle inequality, no distance between points is over twice the longest from one of them.
    longest = (
        np.ptp(cities.matrix)
        if cities.matrix is not None
        else 2 * cities.distances(n - 1, np.arange(n)).max()
    )
    return float(np.ceil(n * (longest + 1)))


def _paths(cities: Cities) -> Array:
    """The next city along each path; a whole fixed tour is cut open."""
    following = np.full(len(cities), _NONE, np.int32)
    onward: dict[int, list[int]] = {}
    for a, b in cities.fixed_edges.tolist():
        onward.setdefault(a, []).append(b)
        onward.setdefault(b, []).extend([a] if cities.symmetric else [])
    heads = set(cities.fixed_edges[:, 1].tolist())
    starts = [c for c in onward if (len(onward[c]) == 1 if cities.symmetric else c not in heads)]
    seen = set()
    for city in starts or list(onward)[:1]:
        while city not in seen:
            seen.add(city)
            for other in [other for other in onward[city] if other not in seen][:1]:
                following[city], city = other, other
    return following
