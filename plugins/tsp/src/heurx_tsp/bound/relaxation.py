"""The Lagrangian relaxation of a tour to a 1-tree, on a sparse graph that can grow.

Beside each city's degree, it prices the rule that a tour leaves and enters each cluster. That adds nothing
to the best possible bound, but without it clustered instances stay percents short of that bound.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from heurx import Array

from ..cities import Cities
from ..tours.metrics import Metric
from .one_trees import dense_tree, sparse_one_tree

_FIRST_GAP, _GAP_RATIO, _MOST_LEVELS = 1.5, 2.5, 24
_CLUSTER_STEP = 0.2


class Relaxation:
    """`multipliers[side, set]` is taken off each edge that leaves (side 0) or enters (side -1) the set.

    Sets 0 to n - 1 are the single cities. Symmetric instances have one side.
    """

    def __init__(self, cities: Cities, candidates: Array) -> None:
        self.cities, n = cities, len(cities)
        self.sides = 1 if cities.symmetric else 2
        self.sets = np.arange(n)[:, None]
        self._keys = np.empty(0, np.int64)
        each, first = np.arange(n), np.zeros(n, np.int64)
        self._add_edges(each.repeat(candidates.shape[1]), candidates.ravel())
        # A tour among the edges keeps the bound finite, and all of city 0's keep it true.
        self._add_edges(np.r_[each, each, first], np.r_[np.roll(each, 1), first, each])
        self._add_edges(*cities.fixed_edges.T)
        self._index()
        self.scales = self._find_clusters()
        self._index()

    def costs(self, multipliers: Array) -> Array:
        costs: Array = self.lengths - self._crossings @ multipliers.ravel()
        return costs

    def one_tree(self, multipliers: Array) -> tuple[float, Array]:
        """The bound that these multipliers give on the sparse graph, and its subgradient."""
        costs = self.costs(multipliers)
        tree, demand = self._cheapest(costs), 2 // self.sides
        crossed = np.bincount(self._crossings[tree].indices, minlength=multipliers.size)
        return float(costs[tree].sum() + demand * multipliers.sum()), demand - crossed.reshape(self.sides, -1)

    def complete(self, metric: Metric, multipliers: Array) -> None:
        """Add the edges that make `one_tree(multipliers)` hold for the whole instance."""
        n = len(self.cities)
        leaving, entering = (multipliers[side][self.sets].cumsum(axis=1) for side in (0, -1))
        links = np.zeros(n, np.int64)
        dense_tree(metric, self.cities.symmetric, self.sets, leaving, entering, np.arange(1, n), links)
        self._add_edges(np.r_[np.arange(n), links], np.r_[links, np.arange(n)])
        self._index()

    def _cheapest(self, costs: Array) -> Array:
        tree = np.zeros(len(self.cities), np.int64)
        ranking = np.where(self._fixed, -np.inf, costs).argsort()
        sparse_one_tree(self.tails, self.heads, ranking, np.arange(len(tree), dtype=np.int32), tree)
        return tree

    def _key(self, tails: Array, heads: Array) -> Array:
        if self.cities.symmetric:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        keys: Array = (tails.astype(np.int64) * len(self.cities) + heads)[tails != heads]
        return keys

    def _add_edges(self, tails: Array, heads: Array) -> None:
        keys = np.sort(np.r_[self._keys, self._key(tails, heads)])
        self._keys = keys[np.diff(keys, prepend=-1) > 0]

    def _index(self) -> None:
        self.tails, self.heads = (end.astype(np.int32) for end in np.divmod(self._keys, len(self.cities)))
        self.lengths = self.cities.distances(self.tails, self.heads)
        self._fixed = np.isin(self._keys, self._key(*self.cities.fixed_edges.T))
        left, entered, count = self.sets[self.tails], self.sets[self.heads], self.sets.max() + 1
        edges, levels = np.nonzero(left != entered)
        columns = np.r_[left[edges, levels], entered[edges, levels] + (self.sides - 1) * count]
        shape = (len(self._keys), self.sides * count)
        self._crossings = coo_array((np.ones(len(columns)), (np.r_[edges, edges], columns)), shape).tocsr()

    def _find_clusters(self) -> Array:
        """Add levels of single-linkage clusters to `sets`, and give the scale of each set's multiplier."""
        n = len(self.cities)
        lengths = self.lengths - min(0.0, self.lengths.min())
        unit = float(
            max(lengths[self._cheapest(lengths)].mean(), np.median(lengths) / 3) or lengths.mean() / n
        )
        steps, gap = [np.full(n, unit)], _FIRST_GAP * unit
        for _ in range(_MOST_LEVELS):
            short = lengths <= gap
            graph = coo_array((np.ones(short.sum()), (self.tails[short], self.heads[short])), (n, n))
            count, labels = connected_components(graph, directed=False)
            if count == 1:
                break
            self.sets = np.column_stack([self.sets, labels + self.sets.max() + 1])
            steps.append(np.where(np.bincount(labels) > 1, _CLUSTER_STEP * gap, 0.0))
            gap *= _GAP_RATIO
        return np.concatenate(steps)
