"""Every coordinate metric, vectorised: the reference that final lengths are recomputed with."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]

# TSPLIB's optima depend on its own short values of pi and of the earth's radius.
GEO_PI = 3.141592
GEO_RADIUS = 6378.388
EARTH_RADIUS_KM = 6371.0088


def geo_radians(points: Reals) -> Reals:
    """TSPLIB's DDD.MM degrees and minutes as radians. Degrees are truncated, as in its published optima."""
    degrees = np.trunc(points)
    return GEO_PI * (degrees + 5.0 * (points - degrees) / 3.0) / 180.0


def unit_vectors(radians: Reals) -> Reals:
    """(latitude, longitude) as points of the unit sphere, where chords rank as arcs do."""
    latitude, longitude = radians[..., 0], radians[..., 1]
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)


def _squared(a: Reals, b: Reals) -> Reals:
    offset = a - b
    total: Reals = offset[..., 0] * offset[..., 0]
    for axis in range(1, offset.shape[-1]):
        total += offset[..., axis] * offset[..., axis]
    return total


def _euclidean(a: Reals, b: Reals) -> Reals:
    return np.sqrt(_squared(a, b))


def _rounded(lengths: Reals) -> Reals:
    return np.floor(lengths + 0.5)


def _geo(a: Reals, b: Reals) -> Reals:
    a, b = geo_radians(a), geo_radians(b)
    across = np.cos(a[..., 1] - b[..., 1])
    apart, together = np.cos(a[..., 0] - b[..., 0]), np.cos(a[..., 0] + b[..., 0])
    cosine = np.clip(0.5 * ((1.0 + across) * apart - (1.0 - across) * together), -1.0, 1.0)
    lengths: Reals = np.floor(GEO_RADIUS * np.arccos(cosine) + 1.0)
    return lengths


def _great_circle(a: Reals, b: Reals) -> Reals:
    chord = _euclidean(unit_vectors(np.radians(a)), unit_vectors(np.radians(b)))
    return 2.0 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2.0, 1.0))


METRICS: dict[str, Callable[[Reals, Reals], Reals]] = {
    **dict.fromkeys(("EUC_2D", "EUC_3D"), lambda a, b: _rounded(_euclidean(a, b))),
    **dict.fromkeys(("MAN_2D", "MAN_3D"), lambda a, b: _rounded(np.abs(a - b).sum(axis=-1))),
    **dict.fromkeys(("MAX_2D", "MAX_3D"), lambda a, b: _rounded(np.abs(a - b).max(axis=-1))),
    "CEIL_2D": lambda a, b: np.ceil(_euclidean(a, b)),
    "ATT": lambda a, b: np.ceil(np.sqrt(_squared(a, b) / 10.0)),
    "GEO": _geo,
    "EUCLIDEAN": _euclidean,
    "GREAT_CIRCLE": _great_circle,
}
