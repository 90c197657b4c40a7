"""Performance ratios, after Dolan and Moré (2002). Matrices have a row per instance."""

import numpy as np

from heurx_report.analysis.trace import Floats

_TOLERANCE = 1e-9


def ratios(values: Floats, maximize: bool = False) -> Floats:
    """By what factor each value is worse than the best of its row; infinite for a failure (NaN or infinity).

    Between negative values the factor is that of their sizes, so maximising f and minimising -f agree.
    Across zero there is none, which also counts as infinite.
    """
    costs = np.where(np.isfinite(values), -values if maximize else values, np.inf)
    best = costs.min(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        factor = np.where(best > 0, costs / best, np.where(costs < 0, best / costs, np.inf))
    tied = np.isfinite(costs) & ((costs == best) | (factor <= 1 + _TOLERANCE))
    return np.where(tied, 1.0, np.where(np.isfinite(costs), factor, np.inf))
