"""Numbers on which float64 sums are exact, so that a packing's running totals never drift."""

import math

import numpy as np

from heurx import Array

from ..items import EXACT_BELOW

_MOST_DECIMALS = 15


def whole_weights(weights: Array, capacity: float) -> tuple[Array, float]:
    """One constraint in a unit that makes it whole. What fits in that unit truly fits.

    Decimals are kept exactly. Only if they are too many are weights rounded up, in about the 15th digit.
    """
    total = float(weights.sum())
    values = np.append(weights, min(capacity, 2 * math.ceil(total))).astype(np.float64)
    for scale in 10.0 ** np.arange(_MOST_DECIMALS + 1):
        if scale > 1 and total * scale >= EXACT_BELOW / 16:
            break
        whole = np.rint(values * scale)
        if (whole / scale == values).all():
            return whole[:-1], float(whole[-1])
    # A float is within half a step of the decimal that it stands for, hence the spare step.
    steps = np.ldexp(values, _spare_bits(max(total, values[-1])) - 1)
    return np.ceil(steps[:-1]) + (weights > 0), max(0.0, float(np.floor(steps[-1])) - 1)


def summable_profits(profits: Array) -> Array:
    """The profits, with any fractions rounded in about the 16th digit of their total."""
    if profits.dtype.kind == "i":
        return profits.astype(np.float64)
    bits = _spare_bits(float(np.abs(profits).sum()))
    rounded: Array = np.ldexp(np.rint(np.ldexp(profits, bits)), -bits)
    return rounded


def _spare_bits(total: float) -> int:
    return 52 - math.frexp(total)[1]
