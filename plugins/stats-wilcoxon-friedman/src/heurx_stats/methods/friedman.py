"""Friedman's test in its chi-square form and its F form (Iman and Davenport 1980), exact on tiny tables."""

import itertools
import math
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtrc, fdtrc, fdtri

from heurx.errors import InputError
from heurx_stats.methods.ranks import Floats, average_ranks, finite, rounding_slack

EXACT_ARRANGEMENTS = 10**7
EXACT_COLUMNS = 8


@attrs.frozen(kw_only=True)
class Friedman:
    """`a` is the sum of the squared ranks, and `b` that of the squared rank sums divided by `n`.

    `chi2` and `f` are corrected for ties. An F is None if all rows agree, since it then divides by zero.
    `p_value` is exact or that of `f`, as `method` says.
    """

    chi2: float
    f: float | None
    p_value: float
    method: str
    n: int
    k: int
    rank_sums: tuple[float, ...]
    a: float
    b: float
    degrees: tuple[int, int]
    f_critical: float
    p_f: float | None
    p_chi2: float
    chi2_uncorrected: float
    p_chi2_uncorrected: float
    f_uncorrected: float | None
    p_f_uncorrected: float | None


def friedman_test(table: ArrayLike, *, alpha: float = 0.05, slack: ArrayLike | None = None) -> Friedman:
    """Test whether the columns of a table rank alike over its rows. The smallest value has rank 1."""
    values = finite(table, "the table's cells")
    if values.ndim != 2 or min(values.shape) < 2:
        raise InputError(f"the table has the shape {values.shape}", "give two or more rows and columns")
    ranks = average_ranks(values, rounding_slack(values, slack))
    n, k = ranks.shape
    sums, degrees = ranks.sum(axis=0), (k - 1, (n - 1) * (k - 1))
    total = float(np.square(ranks - (k + 1) / 2).sum())
    between = float(np.square(sums - n * (k + 1) / 2).sum()) / n
    untied_total = n * k * (k * k - 1) / 12
    chi2 = n * (k - 1) * between / total if total else 0.0
    chi2_uncorrected = n * (k - 1) * between / untied_total
    f, p_f = _f_form(between, total, degrees)
    f_uncorrected, p_f_uncorrected = _f_form(between, untied_total, degrees)
    p_value, method = _p_value(ranks, p_f)
    return Friedman(
        chi2=chi2,
        f=f,
        p_value=p_value,
        method=method,
        n=n,
        k=k,
        rank_sums=tuple(sums.tolist()),
        a=float(np.square(ranks).sum()),
        b=float(sums @ sums) / n,
        degrees=degrees,
        f_critical=float(fdtri(*degrees, 1 - alpha)),
        p_f=p_f,
        p_chi2=float(chdtrc(k - 1, chi2)),
        chi2_uncorrected=chi2_uncorrected,
        p_chi2_uncorrected=float(chdtrc(k - 1, chi2_uncorrected)),
        f_uncorrected=f_uncorrected,
        p_f_uncorrected=p_f_uncorrected,
    )


def _f_form(between: float, total: float, degrees: tuple[int, int]) -> tuple[float | None, float | None]:
    if not between:
        return 0.0, 1.0
    if math.isclose(between, total, rel_tol=1e-13):
        return None, None
    f = degrees[1] / degrees[0] * between / (total - between)
    return f, float(fdtrc(*degrees, f))


def _p_value(ranks: Floats, p_f: float | None) -> tuple[float, str]:
    if p_f is None:
        # Nothing is as extreme as full agreement, which needs each later row to repeat the first.
        return math.exp(-_log_arrangements(ranks[0]) * (len(ranks) - 1)), "exact"
    telling = ranks[np.ptp(ranks, axis=1) > 0]
    budget = itertools.accumulate(map(_log_arrangements, telling[1:]))
    if ranks.shape[1] <= EXACT_COLUMNS and all(spent <= math.log(EXACT_ARRANGEMENTS) for spent in budget):
        return _enumerated(telling), "exact"
    return p_f, "F"


def _log_arrangements(row: Floats) -> float:
    tie_sizes = np.unique(row, return_counts=True)[1]
    return math.lgamma(len(row) + 1) - sum(math.lgamma(size + 1) for size in tie_sizes)


def _enumerated(ranks: Floats) -> float:
    """The share of all orders within rows whose rank sums are as uneven, built up row by row."""
    if len(ranks) < 2:
        return 1.0
    sums = ranks[:1]
    chances: NDArray[Any] = np.ones(1)
    for row in ranks[1:]:
        orders = np.array(list(set(itertools.permutations(row.tolist()))))
        # Which column has which sum makes no difference, so sorting merges most states.
        reached = np.sort(sums[:, None] + orders).reshape(-1, len(row))
        digits = (2 * reached[:, :-1]).astype(np.int64).T
        keys = np.ravel_multi_index(tuple(digits), digits.max(axis=1) + 1)
        _, first, state = np.unique(keys, return_index=True, return_inverse=True)
        sums, chances = reached[first], np.bincount(state, np.repeat(chances / len(orders), len(orders)))
    observed = np.square(ranks.sum(axis=0)).sum()
    return min(1.0, float(chances[np.square(sums).sum(axis=1) >= observed].sum()))
