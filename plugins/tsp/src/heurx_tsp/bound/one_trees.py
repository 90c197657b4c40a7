"""Minimum 1-trees: a spanning tree of all cities but city 0, and two edges to that one."""

import numpy as np

from heurx import Array, helper

from ..tours.metrics import Metric


@helper(unchecked=True)
def root_of(parents: Array, city: int) -> int:
    while parents[city] != city:
        parents[city] = parents[parents[city]]
        city = parents[city]
    return city


@helper(unchecked=True)
def sparse_one_tree(tails: Array, heads: Array, ranking: Array, parents: Array, tree: Array) -> None:
    """Kruskal's algorithm on the ranked edges. `parents` starts as 0 to n - 1; `tree` gets n edge numbers."""
    found = at_first_city = 0
    for edge in ranking:
        if tails[edge] == 0 or heads[edge] == 0:
            at_first_city += 1
            joins = at_first_city <= 2
        else:
            one, other = root_of(parents, tails[edge]), root_of(parents, heads[edge])
            parents[one], joins = other, one != other
        if joins:
            tree[found] = edge
            found += 1
            if found == len(tree):
                return


@helper(unchecked=True)
def dense_tree(
    metric: Metric,
    symmetric: bool,
    sets: Array,
    leaving: Array,
    entering: Array,
    outside: Array,
    links: Array,
) -> None:
    """Prim's algorithm on every edge among the cities in `outside`; `links[city]` gets its tree neighbour.

    An arc is cheaper by `leaving[tail, level] + entering[head, level]` at the highest level of the nested
    `sets` that parts its ends.
    """
    costs = np.full(len(outside), np.inf)
    newest = outside[-1]
    for left in range(len(outside) - 1, 0, -1):
        nearest = 0
        for index in range(left):
            city = outside[index]
            cost = _reduced(metric, sets, leaving, entering, newest, city)
            if not symmetric:
                cost = min(cost, _reduced(metric, sets, leaving, entering, city, newest))
            if cost < costs[index]:
                costs[index], links[city] = cost, newest
            if costs[index] < costs[nearest]:
                nearest = index
        newest = outside[nearest]
        outside[nearest], costs[nearest] = outside[left - 1], costs[left - 1]


@helper(unchecked=True)
def _reduced(metric: Metric, sets: Array, leaving: Array, entering: Array, tail: int, head: int) -> float:
    parted = sets.shape[1]
    while sets[tail, parted - 1] == sets[head, parted - 1]:
        parted -= 1
    return float(metric.distance(tail, head) - leaving[tail, parted - 1] - entering[head, parted - 1])
