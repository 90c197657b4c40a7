"""Expected utility (Golden and Stewart 1985), which weighs the spread of the gaps as well as their mean."""

import math

from numpy.typing import ArrayLike

from heurx_stats.methods.ranks import finite

_LARGEST_EXPONENT = 600


def expected_utility(gaps: ArrayLike, alpha: float = 600, beta: float = 100, t: float = 0.05) -> float | None:
    """The mean of alpha - beta * exp(t * gap) under a gamma distribution fitted to the gaps by moments.

    With scale b = variance / mean and shape c = mean^2 / variance, it is alpha - beta * (1 - bt)^-c. It is
    None if a gap is negative, which no gamma distribution allows, or if bt >= 1, where the mean diverges.
    """
    values = finite(gaps, "the gaps")
    mean = float(values.mean())
    scale = float(values.var()) / mean if mean > 0 else 0.0
    if values.min() < 0 or scale * t >= 1:
        return None
    exponent = -mean / scale * math.log1p(-scale * t) if scale else t * mean
    return alpha - beta * math.exp(exponent) if exponent < _LARGEST_EXPONENT else None
