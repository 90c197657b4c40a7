"""How time grows with size."""

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from heurx.errors import InputError
from heurx_stats.methods.ranks import finite


@attrs.frozen(kw_only=True)
class Regression:
    """time = coefficient * size^exponent, with the exponent's confidence interval from `low` to `high`."""

    exponent: float
    coefficient: float
    low: float
    high: float
    r_squared: float
    n: int


def regress_time(sizes: ArrayLike, seconds: ArrayLike, alpha: float = 0.05) -> Regression:
    """Fit a power law by least squares on logarithms. Give one time per instance."""
    x, y = finite(sizes, "the sizes"), finite(seconds, "the times")
    if x.shape != y.shape or len(x) < 3 or np.ptp(x) == 0:
        problem = f"cannot fit a growth rate to {len(y)} times at {len(np.unique(x))} sizes"
        raise InputError(problem, "give a time for each of three or more instances, of two or more sizes")
    if (smallest := min(x.min(), y.min())) <= 0:
        raise InputError(f"a size or time is {smallest:g}, which has no logarithm", "give positive values")
    line = stats.linregress(np.log(x), np.log(y))
    margin = float(np.nan_to_num(stats.t.isf(alpha / 2, len(x) - 2) * line.stderr))
    return Regression(
        exponent=float(line.slope),
        coefficient=float(np.exp(min(line.intercept, 700))),
        low=float(line.slope) - margin,
        high=float(line.slope) + margin,
        r_squared=float(np.nan_to_num(line.rvalue)) ** 2,
        n=len(x),
    )
