"""The bound itself: an ascent on a sparse graph, proved now and then on all edges."""

import math
from itertools import permutations

import numpy as np

from heurx import Array

from ..cities import Cities
from ..tours.metrics import Metric
from .ascent import ascend
from .relaxation import Relaxation

MOST_CITIES = 200_000
"""Each proof looks at every pair of cities."""


def held_karp_bound(cities: Cities, metric: Metric, candidates: Array) -> float:
    """A length that no tour can beat, up to rounding."""
    n = len(cities)
    if n < 4:
        tours = (tour for tour in permutations(range(n)) if not len(cities.missing_fixed_edges(tour)))
        return min(map(cities.tour_length, tours))
    relaxation, bound = Relaxation(cities, candidates), -math.inf
    proofs, iterations = int(np.clip(4e9 / n**2, 2, 20)), int(np.clip(1e7 / n, 600, 3000))
    for multipliers in ascend(relaxation, iterations // proofs, proofs, last_step=0.002):
        relaxation.complete(metric, multipliers)
        bound = max(bound, relaxation.one_tree(multipliers)[0])
    return bound
