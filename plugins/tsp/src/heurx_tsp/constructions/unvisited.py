"""The cities that a growing tour has yet to visit, and the nearest of them to a given city."""

import math

import numpy as np
from scipy.spatial import KDTree

from heurx import Array, compiled, copy_into, signed

from ..cities import Cities

_LEAF = 8


@compiled
class Unvisited:
    """For a matrix, where there is nothing to do but look along a row."""

    data: Array
    waiting: Array

    def reset(self) -> None:
        for city in range(len(self.waiting)):
            self.waiting[city] = True

    def remove(self, city: int) -> None:
        self.waiting[city] = False

    def nearest(self, city: int) -> int:
        nearest, shortest = -1, math.inf
        for other in range(len(self.waiting)):
            if self.waiting[other] and self.data[city, other] < shortest:
                nearest, shortest = other, self.data[city, other]
        return nearest


@compiled
class _BoxTree(Unvisited):
    """For points: a tree of bounding boxes. Node k has children 2k and 2k + 1; empty ones are skipped."""

    norm: float
    cities: Array
    leaf_of: Array
    low: Array
    high: Array
    population: Array
    remaining: Array
    stack: Array

    def reset(self) -> None:
        for city in range(len(self.waiting)):
            self.waiting[city] = True
        copy_into(self.remaining, self.population)

    def remove(self, city: int) -> None:
        self.waiting[city] = False
        node = signed(self.leaf_of[city])
        while node:
            self.remaining[node] -= 1
            node >>= 1

    def nearest(self, city: int) -> int:
        leaves, stack, depth = len(self.low) // 2, self.stack, 0
        # The city's own leaf and the siblings of its ancestors make up the tree; the nearest come off first.
        own, nearest, shortest = signed(self.leaf_of[city]), -1, math.inf
        while own >> depth > 1:
            depth += 1
        for level in range(depth):
            stack[level] = (own >> (depth - 1 - level)) ^ 1
        stack[depth] = own
        while depth >= 0:
            node, depth = stack[depth], depth - 1
            if self.remaining[node] == 0 or self._gap(city, self.low, self.high, node) >= shortest:
                continue
            if node < leaves:
                left = 2 * node
                nearer = self._gap(city, self.low, self.high, left) < self._gap(
                    city, self.low, self.high, left + 1
                )
                stack[depth + 1], stack[depth + 2], depth = left + nearer, left + 1 - nearer, depth + 2
                continue
            for other in self.cities[(node - leaves) * _LEAF : (node - leaves + 1) * _LEAF]:
                gap = self._gap(city, self.data, self.data, other) if self.waiting[other] else math.inf
                if gap < shortest:
                    nearest, shortest = other, gap
        return nearest

    def _gap(self, city: int, low: Array, high: Array, box: int) -> float:
        """A number that ranks as the distance from a city to a box does."""
        gap = 0.0
        for axis in range(low.shape[1]):
            apart = max(0.0, low[box, axis] - self.data[city, axis], self.data[city, axis] - high[box, axis])
            gap = (
                gap + apart * apart if self.norm == 2 else gap + apart if self.norm == 1 else max(gap, apart)
            )
        return gap


def unvisited(cities: Cities) -> Unvisited:
    n, space = len(cities), cities.space
    if space is None:
        assert cities.matrix is not None
        return Unvisited(cities.matrix, np.ones(n, np.bool_))
    order = KDTree(space, _LEAF, balanced_tree=False, compact_nodes=False).indices.astype(np.int32)
    starts = np.arange(0, n, _LEAF)
    leaves = 1 << (len(starts) - 1).bit_length()
    low = _up_the_tree(np.minimum, np.minimum.reduceat(space[order], starts), leaves, np.inf)
    high = _up_the_tree(np.maximum, np.maximum.reduceat(space[order], starts), leaves, -np.inf)
    population = _up_the_tree(np.add, np.diff(starts, append=n), leaves, 0)
    leaf_of = np.empty(n, np.int32)
    leaf_of[order] = leaves + np.arange(n) // _LEAF
    norm, stack = {"MAN": 1.0, "MAX": math.inf}.get(cities.metric[:3], 2.0), np.zeros(128, np.int64)
    return _BoxTree(
        space, np.ones(n, np.bool_), norm, order, leaf_of, low, high, population, population.copy(), stack
    )


def _up_the_tree(combine: np.ufunc, at_leaves: Array, leaves: int, empty: float) -> Array:
    nodes = np.full((2 * leaves, *at_leaves.shape[1:]), empty, at_leaves.dtype)
    nodes[leaves : leaves + len(at_leaves)] = at_leaves
    while leaves > 1:
        nodes[leaves // 2 : leaves] = combine(
            nodes[leaves : 2 * leaves : 2], nodes[leaves + 1 : 2 * leaves : 2]
        )
        leaves //= 2
    return nodes
