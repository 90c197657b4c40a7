"""Tests for independent runs: Wilcoxon's rank sum (Mann-Whitney) and Kruskal-Wallis."""

import math
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from heurx.errors import InputError
from heurx_stats.choices import Alternative, Method
from heurx_stats.methods.ranks import Floats, average_ranks, finite, rounding_slack
from heurx_stats.methods.significance import p_for

EXACT_BY_DEFAULT = 60
EXACT_AT_MOST = 200


@attrs.frozen(kw_only=True)
class RankSum:
    """`u` counts the pairs of runs in which the first sample's is larger, with a tie as half."""

    u: float
    rank_sum: float
    n_a: int
    n_b: int
    p_value: float
    p_adjusted: float
    method: str
    smallest_p: float


@attrs.frozen(kw_only=True)
class KruskalWallis:
    h: float
    degrees: int
    p_value: float


def pooled_ranks(samples: Sequence[ArrayLike], slack: float | None = None) -> list[Floats]:
    """Each sample's ranks among the values of all."""
    arrays = [finite(sample, "the runs") for sample in samples]
    if not all(map(len, arrays)):
        raise InputError("a sample has no runs", "give at least one run of each algorithm")
    pooled = np.concatenate(arrays)
    ranks = average_ranks(pooled, rounding_slack(pooled, slack))
    return np.split(ranks, np.cumsum([len(array) for array in arrays])[:-1])


def rank_sum_test(
    a: ArrayLike,
    b: ArrayLike,
    alternative: Alternative = "two-sided",
    *,
    method: Method = "auto",
    continuity: bool = False,
    slack: float | None = None,
) -> RankSum:
    """Test whether two independent samples have one distribution; `greater` says that `a` lies higher."""
    first, second = pooled_ranks([a, b], slack)
    m, n = len(first), len(second)
    exact = method == "exact" or (method == "auto" and m + n <= EXACT_BY_DEFAULT)
    if np.ptp(np.concatenate([first, second])) == 0:
        p_value = 1.0
    elif exact:
        p_value = p_for(alternative, *_exact_tails(first, second))
    else:
        normal = stats.mannwhitneyu(first, second, continuity, alternative, method="asymptotic")
        p_value = float(normal.pvalue)
    rarest = math.exp(math.lgamma(m + 1) + math.lgamma(n + 1) - math.lgamma(m + n + 1))
    return RankSum(
        u=float(first.sum()) - m * (m + 1) / 2,
        rank_sum=float(first.sum()),
        n_a=m,
        n_b=n,
        p_value=p_value,
        p_adjusted=p_value,
        method="exact" if exact else "normal",
        smallest_p=min(p_value, p_for(alternative, rarest, rarest)),
    )


def kruskal_wallis_test(samples: Sequence[ArrayLike], slack: float | None = None) -> KruskalWallis:
    """Test whether several independent samples have one distribution."""
    ranks = pooled_ranks(samples, slack)
    h = max(0.0, float(stats.kruskal(*ranks).statistic)) if np.ptp(np.concatenate(ranks)) else 0.0
    return KruskalWallis(h=h, degrees=len(ranks) - 1, p_value=float(stats.chi2.sf(h, len(ranks) - 1)))


def subset_sum_chances(ranks: list[int], size: int) -> Floats:
    """The chance of each sum when `size` of the ascending ranks are drawn without replacement."""
    ways = np.zeros((size + 1, sum(ranks[-size:]) + 1))
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank]
    return np.asarray(ways[-1] / ways[-1].sum())


def _exact_tails(first: Floats, second: Floats) -> tuple[float, float]:
    """SciPy's exact test ignores ties."""
    doubled = np.sort(2 * np.concatenate([first, second])).astype(int).tolist()
    if len(doubled) > EXACT_AT_MOST:
        problem = f"exact p-values are limited to {EXACT_AT_MOST} runs a pair, and there are {len(doubled):,}"
        raise InputError(problem, "use the normal approximation, which is accurate at this size")
    chances, observed = subset_sum_chances(doubled, len(first)), round(2 * first.sum())
    return float(chances[: observed + 1].sum()), float(chances[observed:].sum())
