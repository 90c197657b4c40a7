"""The nearest city in each quadrant, then the nearest of the rest.

Nearest neighbours alone never leave a cluster. Cities on the rim of one have a quadrant with no near
neighbour, and fill it from a Delaunay triangulation of all such cities.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree

from heurx import helper

from ..cities import Cities
from ..distances import Reals

Lists = NDArray[np.int32]

BLOCK_CELLS = 1 << 17
POOL = 16
NO_QUADRANT = 4


def candidate_lists(cities: Cities, count: int = 8, *, incoming: bool = False) -> Lists:
    """n rows of min(count, n - 1) other cities, nearest first; `incoming` ranks by the distance back."""
    count = min(count, len(cities) - 1)
    if count < 1:
        return np.empty((len(cities), 0), np.int32)
    if cities.matrix is not None:
        lists = np.zeros((len(cities), count), np.int32)
        _smallest_of_rows(np.ascontiguousarray(cities.matrix.T) if incoming else cities.matrix, lists)
        return lists
    return _around_points(cities, count)


def _blocks(rows: NDArray[np.intp], width: int) -> list[NDArray[np.intp]]:
    return np.array_split(rows, 1 + len(rows) * width // BLOCK_CELLS)


@helper
def _smallest_of_rows(matrix: Reals, lists: Lists) -> None:
    n, count = lists.shape
    for city in range(n):
        row, kept, longest = matrix[city], lists[city], np.inf
        # Starting each row after its own city spreads ties, which would otherwise all name the same few.
        for seen in range(n - 1):
            other = city + 1 + seen - (n if city + 1 + seen >= n else 0)
            if row[other] < longest:
                place = min(seen, count - 1)
                while place > 0 and row[kept[place - 1]] > row[other]:
                    kept[place], place = kept[place - 1], place - 1
                kept[place] = other
                longest = row[kept[count - 1]] if seen + 1 >= count else np.inf


def _around_points(cities: Cities, count: int) -> Lists:
    assert cities.space is not None and cities.plane is not None
    n, space = len(cities), _shaken(cities.space)
    width = min(max(POOL, count), n - 1)
    norm = {"MAN": 1.0, "MAX": np.inf}.get(cities.metric[:3], 2.0)
    tree = KDTree(space, balanced_tree=False, compact_nodes=False)
    lists, on_rim = np.empty((n, count), np.int32), np.zeros(n, bool)
    for rows in _blocks(tree.indices, width):
        pool = _without_self(rows, np.asarray(tree.query(space[rows], width + 1, p=norm)[1]))
        lists[rows], on_rim[rows] = _choose(cities.plane, rows, pool, count)
    rim = np.flatnonzero(on_rim)
    if len(rim) > 3:
        pools = np.hstack([lists[rim], rim[_across_gaps(cities.plane[rim])]])
        for block in _blocks(np.arange(len(rim)), pools.shape[1]):
            rows = rim[block]
            lists[rows] = _choose(cities.plane, rows, _ranked(cities, rows, pools[block]), count)[0]
    return lists


def _shaken(points: Reals) -> Reals:
    """Centred, scaled and barely moved: repeated points would make a k-d tree quadratic."""
    extent = float(np.ptp(points, axis=0).max()) or 1.0
    shaken: Reals = (points - points[0]) / extent + np.random.default_rng(0).random(points.shape) * 1e-14
    return shaken


def _without_self(rows: NDArray[np.intp], found: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.where(found[:, 1:] == rows[:, None], found[:, :1], found[:, 1:])


def _quadrants(plane: Reals, rows: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.int8]:
    """0 to 3, each with one of its two bounding half-axes, so that a grid has a neighbour in each."""
    dx, dy = (plane[:, axis][others] - plane[rows, axis][:, None] for axis in (0, 1))
    lower = (dy < 0) | ((dy == 0) & (dx < 0))
    second = np.where(lower, dx >= 0, dx <= 0)
    return np.where((dx == 0) & (dy == 0), np.int8(NO_QUADRANT), np.int8(2) * lower + second)


def _choose(
    plane: Reals, rows: NDArray[np.intp], pool: NDArray[np.intp], count: int
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The best of each row of a pool that is ranked nearest first, and which rows lack a quadrant."""
    quadrants, each = _quadrants(plane, rows, pool), np.arange(len(rows))
    leads, lacking = np.zeros(pool.shape, bool), np.zeros(len(rows), bool)
    for quadrant in range(4):
        first = (quadrants == quadrant).argmax(axis=1)
        found = quadrants[each, first] == quadrant
        leads[each, first] |= found
        lacking |= ~found
    leads[:, 0] = True
    leads &= leads.cumsum(axis=1, dtype=np.int32) <= count
    chosen = leads | ((~leads).cumsum(axis=1, dtype=np.int32) <= count - leads.sum(axis=1, keepdims=True))
    return pool[chosen].reshape(-1, count), lacking


def _across_gaps(plane: Reals) -> NDArray[np.intp]:
    """For each point its nearest Delaunay neighbour in each quadrant, or itself where there is none."""
    starts, heads = Delaunay(_shaken(plane), qhull_options="Qbb QJ").vertex_neighbor_vertices
    tails = np.repeat(np.arange(len(plane)), np.diff(starts))
    slots = tails * (NO_QUADRANT + 1) + _quadrants(plane, tails, heads[:, None].astype(np.intp))[:, 0]
    ranks = np.linalg.norm(plane[tails] - plane[heads], axis=1).argsort(kind="stable")
    filled, first = np.unique(slots[ranks], return_index=True)
    nearest = np.repeat(np.arange(len(plane)), NO_QUADRANT + 1)
    nearest[filled] = heads[ranks[first]]
    return nearest.reshape(len(plane), -1)[:, :NO_QUADRANT]


def _ranked(cities: Cities, rows: NDArray[np.intp], pool: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each row nearest first. Its own city stands in for repeats and comes last, where it is never chosen."""
    pool = np.sort(pool, axis=1)
    pool[:, 1:] = np.where(pool[:, 1:] == pool[:, :-1], rows[:, None], pool[:, 1:])
    lengths = np.where(pool == rows[:, None], np.inf, cities.distances(rows[:, None], pool))
    return np.take_along_axis(pool, lengths.argsort(axis=1, kind="stable"), axis=1)
