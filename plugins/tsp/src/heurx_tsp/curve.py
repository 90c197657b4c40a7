"""Hilbert's space-filling curve: cities that are near on it are near on the map."""

import numpy as np

from heurx import Array, helper

from .cities import Cities

_BITS = 30


def curve_order(cities: Cities) -> Array:
    """The cities in the order in which the curve visits them."""
    plane = cities.plane
    assert plane is not None
    low, extent = plane.min(axis=0), float(np.ptp(plane, axis=0).max()) or 1.0
    keys = np.zeros(len(plane), np.int64)
    _distances_along(((plane - low) / extent * (2**_BITS - 1)).astype(np.int64, order="C"), keys)
    return keys.argsort(kind="stable")


@helper
def _distances_along(cells: Array, keys: Array) -> None:
    for point in range(len(keys)):
        x, y, key = cells[point, 0], cells[point, 1], 0
        for bit in range(_BITS - 1, -1, -1):
            right, upper = (x >> bit) & 1, (y >> bit) & 1
            key = 4 * key + ((3 * right) ^ upper)
            # The lower quadrants are mirrored in a diagonal. Masks, since branches would be coin flips.
            mirrored = ((x ^ y) & (upper - 1)) ^ -(right & (1 - upper))
            x, y = x ^ mirrored, y ^ mirrored
        keys[point] = key
