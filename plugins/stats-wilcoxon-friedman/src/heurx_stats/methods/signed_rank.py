"""Wilcoxon's signed-rank test, exact also with ties and zeros (Wilcoxon 1945; Pratt 1959)."""

import math
from functools import lru_cache

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from heurx.errors import InputError
from heurx_stats.choices import Alternative, Method, Zeros, require_choice
from heurx_stats.methods.ranks import Floats, average_ranks, finite, rounding_slack
from heurx_stats.methods.significance import p_for, tail_level

EXACT_BY_DEFAULT = 200
EXACT_AT_MOST = 2000


@attrs.frozen(kw_only=True)
class SignedRank:
    """`w` is the sum of the signed ranks of `n` differences, which is `r_plus - r_minus`.

    `critical_w` is the textbook's z * sqrt(n(n+1)(2n+1)/6). `critical_t` is the tabled bound that the smaller
    rank sum must not exceed, or None if no outcome is that rare. Both assume no ties; the p-values do not.
    """

    w: float
    n: int
    p_value: float
    p_adjusted: float
    method: str
    zeros: int
    r_plus: float
    r_minus: float
    p_less: float
    p_greater: float
    z: float
    p_normal: float
    critical_w: float
    critical_w_one_sided: float
    critical_t: int | None
    smallest_p: float


def signed_rank_test(
    differences: ArrayLike,
    alternative: Alternative = "two-sided",
    *,
    alpha: float = 0.05,
    zeros: Zeros = "drop",
    method: Method = "auto",
    continuity: bool = False,
    slack: ArrayLike | None = None,
) -> SignedRank:
    """Test whether paired differences are symmetric about zero; `greater` says that they lie above it.

    A difference within `slack` of zero is zero, and two within it of each other are tied.
    """
    require_choice("zeros", zeros, Zeros)
    require_choice("the method", method, Method)
    values = finite(differences, "the differences")
    signs, ranks = signs_and_ranks(values, rounding_slack(values, slack), zeros)
    signed = ranks[signs != 0]
    w, n = float(signs @ ranks), len(signed) if zeros == "drop" else len(values)
    deviation = math.sqrt(signed @ signed)
    normal = _normal_tails(w, deviation, continuity)
    exact = method == "exact" or (method == "auto" and len(signed) <= EXACT_BY_DEFAULT)
    tails = _exact_tails(signed, w) if exact else normal
    total = float(ranks.sum() if zeros == "split" else signed.sum())
    return SignedRank(
        w=w,
        n=n,
        p_value=p_for(alternative, *tails),
        p_adjusted=p_for(alternative, *tails),
        method="exact" if exact else "normal",
        zeros=len(values) - len(signed),
        r_plus=(total + w) / 2,
        r_minus=(total - w) / 2,
        p_less=tails[0],
        p_greater=tails[1],
        z=w / deviation if deviation else 0.0,
        p_normal=p_for(alternative, *normal),
        critical_w=critical_w(n, tail_level(alpha, alternative)),
        critical_w_one_sided=critical_w(n, alpha),
        critical_t=critical_t(n, tail_level(alpha, alternative)),
        smallest_p=p_for(alternative, 0.5 ** len(signed), 0.5 ** len(signed)),
    )


def signs_and_ranks(differences: Floats, slack: Floats, zeros: Zeros) -> tuple[Floats, Floats]:
    """Each difference's sign and the rank of its size. A dropped zero has rank 0."""
    signs = np.sign(differences) * (np.abs(differences) > slack)
    nonzero = signs != 0
    below = 0 if zeros == "drop" else int((~nonzero).sum())
    ranks = np.full(len(differences), (below + 1) / 2 if below else 0.0)
    ranks[nonzero] = below + average_ranks(np.abs(differences[nonzero]), slack[nonzero])
    return signs, ranks


def tabled_z(level: float) -> float:
    """The normal quantile to three decimals, so that critical values agree with those worked by hand."""
    return round(-float(ndtri(level)), 3)


def critical_w(n: int, level: float) -> float:
    return tabled_z(level) * math.sqrt(n * (n + 1) * (2 * n + 1) / 6)


@lru_cache(maxsize=1024)
def critical_t(n: int, level: float) -> int | None:
    """The largest t with P(rank sum <= t) <= level among n untied differences."""
    if n <= EXACT_BY_DEFAULT:
        t = int(np.searchsorted(_cumulative(tuple(range(1, n + 1))), level, side="right")) - 1
    else:
        t = math.floor((n * (n + 1) / 2 - critical_w(n, level) - 1) / 2)
    return t if t >= 0 else None


def _normal_tails(w: float, deviation: float, continuity: bool) -> tuple[float, float]:
    if not deviation:
        return 1.0, 1.0
    # W moves in steps of two, so half a step is one.
    return float(ndtr((w + continuity) / deviation)), float(ndtr((continuity - w) / deviation))


def _exact_tails(ranks: Floats, w: float) -> tuple[float, float]:
    if len(ranks) > EXACT_AT_MOST:
        problem = f"exact p-values are limited to {EXACT_AT_MOST:,} differences, and there are {len(ranks):,}"
        raise InputError(problem, "use the normal approximation, which is accurate at this size")
    scale = 2 if (ranks % 1).any() else 1
    cumulative = _cumulative(tuple(np.sort(ranks * scale).astype(int).tolist()))
    r_plus = round((ranks.sum() + w) / 2 * scale)
    # By symmetry the upper tail is a lower one, which keeps tiny p-values accurate.
    return min(1.0, float(cumulative[r_plus])), min(1.0, float(cumulative[-1 - r_plus]))


@lru_cache(maxsize=8)
def _cumulative(ranks: tuple[int, ...]) -> Floats:
    """P(sum of the positive ranks <= t) for each t, when each sign is a toss of a coin."""
    chances = np.zeros(sum(ranks) + 1)
    chances[0], reach = 1.0, 1
    for rank in ranks:
        chances[:reach] *= 0.5
        chances[rank : rank + reach] += chances[:reach]
        reach += rank
    return np.cumsum(chances)
