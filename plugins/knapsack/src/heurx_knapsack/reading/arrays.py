"""Items from numbers in memory."""

import numpy as np

from heurx import Array
from heurx.errors import InputError

from ..items import Items, narrowed

FORM = "give {'profits': [...], 'weights': [...], 'capacity': 50}, with a row of weights for each capacity"


def from_arrays(profits: object, weights: object, capacity: object) -> Items:
    """The weights have a row for each constraint or, where the shape leaves no doubt, for each item."""
    gains, loads = _numbers(profits, "profits"), np.atleast_2d(_numbers(weights, "weights"))
    if loads.shape[-1] != gains.size:
        loads = loads.T
    if gains.ndim != 1 or loads.shape[1:] != gains.shape:
        raise InputError(
            f"profits of shape {gains.shape} do not match weights of shape {loads.T.shape}", FORM
        )
    capacities = np.atleast_1d(_numbers(capacity, "capacity"))
    return Items(name="items", profits=gains, weights=np.ascontiguousarray(loads), capacities=capacities)


def _numbers(values: object, what: str) -> Array:
    if values is None:
        raise InputError(f"the instance has no {what}", FORM)
    try:
        array = np.asarray(values)
        # Through text, a float32 0.1 stays 0.1.
        return narrowed(array.astype(str) if array.dtype == np.float32 else array)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the {what} must be numbers in rows of equal length: {error}", FORM) from None
