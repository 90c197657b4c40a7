"""Alpha-nearness (Helsgaun 2000): by how much an edge would lengthen the minimum spanning tree.

It is measured on costs that a short Held-Karp ascent has shifted, so that the tree is nearly a tour.
"""

import numpy as np

from heurx import Array, helper, signed

from ..bound.ascent import ascend
from ..bound.relaxation import Relaxation
from ..cities import Cities

_ITERATIONS = 60


def alpha_lists(cities: Cities, pool: Array, count: int) -> Array:
    """The `count` alpha-nearest of each city's pool and of those whose pool it is in."""
    n, relaxation = len(cities), Relaxation(cities, pool)
    tails, heads = relaxation.tails, relaxation.heads
    costs = relaxation.costs(next(ascend(relaxation, _ITERATIONS, 1, last_step=0.04)))
    ranking, alphas = costs.argsort(), np.zeros(len(costs))
    _excess_over_tree(tails, heads, costs, ranking, np.arange(n), np.ones(n), np.full(n, np.inf), alphas)
    ranking = ranking[alphas[ranking].argsort(kind="stable")]
    owners, others = (np.column_stack(ends)[ranking].ravel() for ends in ((tails, heads), (heads, tails)))
    by_owner = owners.argsort(kind="stable")
    starts = np.searchsorted(owners[by_owner], np.arange(n))
    lists: Array = others[by_owner[starts[:, None] + np.arange(count)]]
    return lists


@helper
def _excess_over_tree(
    tails: Array,
    heads: Array,
    costs: Array,
    ranking: Array,
    parents: Array,
    sizes: Array,
    joined_at: Array,
    alphas: Array,
) -> None:
    """Kruskal's algorithm without path compression, whose forest shows the cost that joined two cities."""
    for edge in ranking:
        one, other, dearest = signed(tails[edge]), signed(heads[edge]), costs[edge]
        while one != other and min(joined_at[one], joined_at[other]) < np.inf:
            if joined_at[one] > joined_at[other]:
                one, other = other, one
            one, dearest = parents[one], joined_at[one]
        if one == other:
            alphas[edge] = costs[edge] - dearest
        else:
            small, large = (one, other) if sizes[one] < sizes[other] else (other, one)
            parents[small], joined_at[small] = large, costs[edge]
            sizes[large] += sizes[small]
