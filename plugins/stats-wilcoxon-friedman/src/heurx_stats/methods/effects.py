"""How large a difference is: the estimates of Hodges and Lehmann (1963), with distribution-free intervals."""

import math
from collections.abc import Callable
from functools import lru_cache

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from heurx.errors import InputError
from heurx_stats.methods import rank_sum
from heurx_stats.methods.ranks import Floats, finite
from heurx_stats.methods.signed_rank import critical_t

_LISTED_AT_MOST = 100_000


@attrs.frozen(kw_only=True)
class Effect:
    """A typical difference. `low` and `high` are None if there are too few values for this confidence."""

    estimate: float
    low: float | None
    high: float | None
    confidence: float


def paired_effect(differences: ArrayLike, alpha: float = 0.05) -> Effect:
    """The median of the means of all pairs of differences, zeros included."""
    halves = np.sort(finite(differences, "the differences")) / 2
    n = len(halves)
    return _effect(_sums(halves, halves, triangle=True), n * (n + 1) // 2, critical_t(n, alpha / 2), alpha)


def unpaired_effect(a: ArrayLike, b: ArrayLike, alpha: float = 0.05) -> Effect:
    """The median of the differences between each run of `a` and each of `b`."""
    x, y = np.sort(finite(a, "the runs")), np.sort(-finite(b, "the runs"))
    return _effect(
        _sums(x, y, triangle=False), len(x) * len(y), _critical_u(len(x), len(y), alpha / 2), alpha
    )


def _effect(nth: Callable[[int], float], count: int, outside: int | None, alpha: float) -> Effect:
    if not count:
        raise InputError("there are no values to estimate an effect from", "give at least one")
    low, high = (None, None) if outside is None else (nth(outside), nth(count - 1 - outside))
    median = (nth((count - 1) // 2) + nth(count // 2)) / 2
    return Effect(estimate=median, low=low, high=high, confidence=1 - alpha)


def _sums(x: Floats, y: Floats, triangle: bool) -> Callable[[int], float]:
    """Gives the nth smallest x[i] + y[j], counted from 0; in a triangle only j >= i count."""
    if len(x) * len(y) > _LISTED_AT_MOST:
        return lambda place: _select(x, y, place, triangle)
    sums = np.add.outer(x, y)
    listed = np.sort(sums[np.triu_indices(len(x))] if triangle else sums, axis=None)
    return lambda place: float(listed[place])


def _select(x: Floats, y: Floats, place: int, triangle: bool) -> float:
    """Bisects on the value and counts the sums below it, so that memory stays linear."""
    skipped = np.arange(len(x)) if triangle else 0
    padded = np.concatenate([[-np.inf], y, [np.inf]])
    low, high = float(x[0] + y[0]), float(x[-1] + y[-1])
    while low < high:
        middle = min((low + high) / 2, math.nextafter(high, -math.inf))
        counts = np.searchsorted(y, middle - x, side="right")
        if np.maximum(counts - skipped, 0).sum() > place:
            high = min(middle, float((x + padded[counts]).max()))
        else:
            low = max(math.nextafter(middle, math.inf), float((x + padded[counts + 1]).min()))
    return high


@lru_cache(maxsize=1024)
def _critical_u(m: int, n: int, level: float) -> int | None:
    """The largest u with P(U <= u) <= level for untied samples."""
    if m + n <= rank_sum.EXACT_BY_DEFAULT:
        chances = rank_sum.subset_sum_chances(list(range(1, m + n + 1)), m)[m * (m + 1) // 2 :]
        u = int(np.searchsorted(np.cumsum(chances), level, side="right")) - 1
    else:
        u = math.floor(m * n / 2 + ndtri(level) * math.sqrt(m * n * (m + n + 1) / 12) - 0.5)
    return u if u >= 0 else None
