"""The scales on which Nemenyi's, Conover's and the z test judge a difference of mean ranks."""

import math

import numpy as np
from scipy import stats

from heurx_stats.methods.ranks import Floats


def rank_standard_error(n: int, k: int) -> float:
    """Of the difference of two mean ranks, among k algorithms on n instances (Demšar 2006)."""
    return math.sqrt(k * (k + 1) / (6 * n))


def nemenyi_critical_difference(n: int, k: int, alpha: float = 0.05, degrees: float = math.inf) -> float:
    """Mean ranks further apart than this differ, at level `alpha` over all pairs."""
    return float(stats.studentized_range.isf(alpha, k, degrees)) / math.sqrt(2) * rank_standard_error(n, k)


def nemenyi_p_values(z: Floats, k: int) -> Floats:
    """For differences of mean ranks in standard errors. They already allow for all pairs."""
    distinct, place = np.unique(np.abs(z), return_inverse=True)
    return np.asarray(stats.studentized_range.sf(distinct * math.sqrt(2), k, math.inf))[place]


def conover_standard_error(ranks: Floats) -> float:
    """Of the difference of two mean ranks, from the ranks' own scatter: sqrt(2(A - B) / (n(n-1)(k-1)))."""
    n, k = ranks.shape
    return math.sqrt(2 * np.square(ranks - ranks.mean(axis=0)).sum() / (n * (n - 1) * (k - 1)))
