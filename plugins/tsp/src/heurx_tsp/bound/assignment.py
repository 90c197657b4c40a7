"""The assignment relaxation of an asymmetric instance: each city picks a successor, and subtours are allowed.

Its prices change every tour's length by one constant. Less them, an arc's cost says what taking it denies to
other cities, which guides a search far better than its length does.
"""

import math
from typing import Literal

import attrs
import numpy as np

from heurx import Array, overhead

from ..cities import Cities

Prices = Literal["assignment", "minima", "off"]
# Beyond this, solving it could take much of a run, and each city's cheapest arc sets its price.
MOST_SOLVED = 1500
_MOST_PASSES = 100


def reduced(cities: Cities, prices: Prices | None = None) -> tuple[Cities, float]:
    """The instance with reduced costs for distances, and what that takes off every tour."""
    assert cities.matrix is not None
    costs = cities.matrix.copy()
    np.fill_diagonal(costs, np.inf)
    solving = prices == "assignment" if prices else len(costs) <= MOST_SOLVED
    entering = _prices(costs) if solving else costs.min(axis=0)
    costs -= entering
    leaving = costs.min(axis=1)
    costs -= leaving[:, None]
    np.fill_diagonal(costs, 0.0)
    return attrs.evolve(cities, matrix=costs, symmetric=False), math.fsum([*leaving, *entering])


def _prices(costs: Array) -> Array:
    """What entering each city is worth in a cheapest assignment."""
    with overhead():
        from scipy.optimize import linear_sum_assignment

    cities, successors = linear_sum_assignment(costs)
    # detours[i, j] is what city i pays more for taking j's successor.
    detours = costs[:, successors] - costs[cities, successors][:, None]
    prices = np.empty(len(costs))
    # Midway between the lowest and the highest prices, the fewest arcs tie with the chosen ones.
    prices[successors] = (_shortest_paths(detours) - _shortest_paths(detours.T.copy())) / 2
    return prices


def _shortest_paths(lengths: Array) -> Array:
    """To each node from anywhere, by Bellman and Ford. Prices that have not settled are still valid ones."""
    distances, changed = np.zeros(len(lengths)), np.arange(len(lengths))
    for _ in range(_MOST_PASSES):
        through = (lengths[changed] + distances[changed, None]).min(axis=0, initial=np.inf)
        changed = np.flatnonzero(through < distances)
        distances[changed] = through[changed]
    return distances
