"""Alternatives, and the levels and p-values of several tests taken together."""

from collections.abc import Sequence

import numpy as np

from heurx_stats.choices import Adjustment, Alternative, require_choice


def p_for(alternative: Alternative, p_less: float, p_greater: float) -> float:
    """The p-value of an alternative, from those of the two tails."""
    require_choice("the alternative", alternative, Alternative)
    tails = {"less": p_less, "greater": p_greater, "two-sided": 2 * min(p_less, p_greater)}
    return min(1.0, float(tails[alternative]))


def tail_level(alpha: float, alternative: Alternative) -> float:
    return alpha / 2 if alternative == "two-sided" else alpha


def adjust(p_values: Sequence[float], method: Adjustment = "holm") -> list[float]:
    """P-values that hold the chance of any false claim to their level, however the tests depend."""
    require_choice("the adjustment", method, Adjustment)
    adjusted = np.array(p_values, dtype=np.float64)
    if method == "bonferroni":
        adjusted *= len(adjusted)
    elif method == "holm":
        order = np.argsort(adjusted)
        adjusted[order] = np.maximum.accumulate(adjusted[order] * np.arange(len(adjusted), 0, -1))
    return [min(1.0, p) for p in adjusted.tolist()]


def joint_level(levels: Sequence[float]) -> float:
    """The chance of at least one false claim among independent tests: 1 - prod(1 - alpha_i)."""
    return float(-np.expm1(np.log1p(-np.asarray(levels, dtype=np.float64)).sum()))
