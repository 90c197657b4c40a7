"""Cities from data in memory. Their ids are their row numbers, from 0."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from heurx.errors import InputError

from ..cities import Cities
from ..distances import Reals
from .limits import MAX_MAGNITUDE, check_size

FORMS = "give n x 2 or n x 3 points, n x n distances, or one of them as {'points': ...} or {'distances': ...}"


def from_memory(data: object) -> Cities:
    """Points or distances, told apart by shape unless a mapping names which they are."""
    if isinstance(data, Mapping):
        if len(data) != 1 or (key := next(iter(data))) not in READERS:
            raise InputError(f"the instance has the keys {list(data)[:5]}", f"give one of {list(READERS)}")
        return READERS[key](_table(data[key]))
    table = _table(data)
    rows, columns = table.shape
    if rows != columns or (rows in (2, 3) and table.diagonal().any()):
        return from_points(table)
    if rows in (2, 3) and table.any():
        raise InputError(f"a {rows} x {rows} array with a zero diagonal may be points or distances", FORMS)
    return from_distances(table)


def from_points(points: Reals, metric: str = "EUCLIDEAN") -> Cities:
    if points.shape[1] not in (2, 3):
        raise InputError(f"the points have shape {points.shape}", FORMS)
    check_size(len(points), "the points")
    _check_finite(points)
    return Cities(name=f"{len(points)} points", ids=np.arange(len(points)), metric=metric, points=points)


def from_latitude_longitude(degrees: Reals) -> Cities:
    if degrees.shape[1] != 2:
        raise InputError(f"the places have shape {degrees.shape}", "give n x 2 latitudes and longitudes")
    if len(outside := np.flatnonzero((np.abs(degrees) > (90, 360)).any(axis=1))):
        problem = f"row {outside[0]} of the instance, {degrees[outside[0]].tolist()}, is not on the earth"
        raise InputError(problem, "give latitude, from -90 to 90, and then longitude, in degrees")
    return from_points(degrees, "GREAT_CIRCLE")


def from_distances(matrix: Reals) -> Cities:
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the distances have shape {matrix.shape}", FORMS)
    check_size(len(matrix), "the distances", matrix=True)
    np.fill_diagonal(matrix, 0.0)
    _check_finite(matrix)
    return Cities(name=f"{len(matrix)} cities", ids=np.arange(len(matrix)), metric="EXPLICIT", matrix=matrix)


READERS: dict[str, Callable[[Reals], Cities]] = {
    "points": from_points,
    "distances": from_distances,
    "latitude_longitude": from_latitude_longitude,
}


def _table(data: Any) -> Reals:
    """A copy, so that neither side sees the other's later changes."""
    try:
        table = np.asarray(data)
        table = table.astype(float, order="C", casting="unsafe" if table.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the instance is not a table of numbers: {error}", FORMS) from None
    if table.ndim != 2:
        raise InputError(f"the instance has shape {table.shape}", FORMS)
    return table


def _check_finite(table: Reals) -> None:
    if not -MAX_MAGNITUDE <= table.min() <= table.max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(table) <= MAX_MAGNITUDE))[0]
        problem = f"row {row}, column {column} of the instance is {table[row, column]}"
        raise InputError(problem, "give finite numbers; a missing road is one longer than any good tour")
