"""Reads the bounds of numeric encodings."""

from typing import Any

import numpy as np

from heurx.compiler import Array
from heurx.errors import InputError

LARGEST_WHOLE = 2**53 - 1
"""Rows and moves pass through 64-bit floats, which hold every whole number up to this."""


def read_bounds(bounds: Any, name: str) -> Array:
    """One number, or one for each value. None is no bound."""
    try:
        given = np.asarray(bounds)
        if given.dtype == object:
            unbounded = -np.inf if name == "low" else np.inf
            given = np.where(np.equal(given, np.array(None)), unbounded, given)
        return np.asarray(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        fix = "give a number, None for no bound, or a list of them"
        raise InputError(f"{name} cannot be {bounds!r:.60}", fix) from None


def for_each(bounds: Array, name: str, size: int, dtype: Any = np.float64) -> Array:
    if bounds.shape not in ((), (size,)):
        raise InputError(
            f"{name} has the shape {bounds.shape}, but there are {size} values",
            "give one bound for all values, or one for each",
        )
    # Rounded as the values will be, so that one clipped to its bound is within it.
    return np.full(size, bounds, dtype).astype(np.float64)


def refuse_empty(low: Array, high: Array) -> None:
    for index in np.flatnonzero(~(low <= high) | (low == np.inf) | (high == -np.inf)):
        raise InputError(
            f"value {index} cannot lie between {low[index]} and {high[index]}", "give low first, then high"
        )


def spelled(bounds: Array) -> Any:
    return bounds[0].item() if len(set(bounds)) == 1 else bounds.tolist()
