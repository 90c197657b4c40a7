"""Cities from bare numbers in memory. Their ids are their row numbers, from 0."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from heurx.errors import InputError
from heurx.files import PlaceOptions

from ..cities import Cities
from ..distances import Reals
from .limits import MAX_MAGNITUDE, check_size
from .tables import cities_of

FORMS = "give n x 2 or n x 3 points, n x n distances, or one of them as {'points': ...} or {'distances': ...}"
_LAYOUTS = {"points": "points", "latitude-longitude": "latitude_longitude", "matrix": "distances"}


def is_array(data: Any) -> bool:
    """Whether the data has no labels or headings, which would make it a table."""
    if isinstance(data, Mapping):
        return not READERS.keys().isdisjoint(data)
    if hasattr(data, "columns"):
        edges = list(data.columns), list(getattr(data, "index", ()))
        return all(labels == list(range(len(labels))) for labels in edges) and _holds_numbers(
            np.asarray(data)
        )
    return _holds_numbers(data)


def from_memory(data: object, options: PlaceOptions) -> Cities:
    """Points or distances, told apart by shape unless a mapping or the layout says which they are."""
    if isinstance(data, Mapping):
        if len(data) != 1:
            raise InputError(f"the instance has the keys {list(data)[:5]}", f"give one of {list(READERS)}")
        ((key, data),) = data.items()
        if not is_array(data) and key == "distances":
            return cities_of(options.read_places(data), "table")
        return READERS[key](_table(data), options)
    if options.layout in ("edges", "labelled-matrix"):
        return cities_of(options.read_places(_table(data)), "table")
    table = _table(data)
    if options.layout:
        return READERS[_LAYOUTS[options.layout]](table, options)
    rows, columns = table.shape
    if rows != columns or (rows in (2, 3) and not _may_be_a_diagonal(table.diagonal())):
        return from_points(table, options)
    if rows in (2, 3) and table.any():
        problem = f"a {rows} x {rows} array with a constant diagonal may be points or distances"
        raise InputError(problem, FORMS)
    return from_distances(table, options)


def from_points(points: Reals, options: PlaceOptions, metric: str = "EUCLIDEAN") -> Cities:
    if points.shape[1] not in (2, 3):
        raise InputError(f"the points have shape {points.shape}", FORMS)
    check_size(len(points), "the points")
    if not -MAX_MAGNITUDE <= points.min() <= points.max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(points) <= MAX_MAGNITUDE))[0]
        problem = f"row {row}, column {column} of the instance is {points[row, column]}"
        raise InputError(problem, "give finite numbers")
    return Cities(name=f"{len(points)} points", ids=np.arange(len(points)), metric=metric, points=points)


def from_latitude_longitude(degrees: Reals, options: PlaceOptions) -> Cities:
    if degrees.shape[1] != 2:
        raise InputError(f"the places have shape {degrees.shape}", "give n x 2 latitudes and longitudes")
    if len(outside := np.flatnonzero((np.abs(degrees) > (90, 360)).any(axis=1))):
        problem = f"row {outside[0]} of the instance, {degrees[outside[0]].tolist()}, is not on the earth"
        raise InputError(problem, "give latitude, from -90 to 90, and then longitude, in degrees")
    return from_points(degrees, options, "GREAT_CIRCLE")


def from_distances(matrix: Reals, options: PlaceOptions) -> Cities:
    """An array has infinity, NaN and masks to mark a missing road with, so its zeros are distances."""
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the distances have shape {matrix.shape}", FORMS)
    check_size(len(matrix), "the distances", matrix=True)
    places = options.from_matrix(matrix, np.arange(len(matrix)), "the distances", doubt_zeros=False)
    return cities_of(places, f"{len(matrix)} cities")


READERS: dict[str, Callable[[Reals, PlaceOptions], Cities]] = {
    "points": from_points,
    "distances": from_distances,
    "latitude_longitude": from_latitude_longitude,
}


def _holds_numbers(rows: Any) -> bool:
    """Judged by the first row, where a header, a label or a record would show."""
    listed = isinstance(rows, list | tuple) or (isinstance(rows, np.ndarray) and rows.ndim > 0)
    first = rows[0] if listed and len(rows) else ()
    if isinstance(first, Mapping):
        return False
    return not isinstance(first, Iterable) or not any(isinstance(cell, str) for cell in first)


def _may_be_a_diagonal(cells: Reals) -> bool:
    return not (np.isfinite(cells) & (cells != 0)).any() or (len(cells) > 2 and np.ptp(cells) == 0)


def _table(data: Any) -> Reals:
    """A copy, so that neither side sees the other's later changes. What is masked becomes NaN."""
    try:
        table = np.asarray(data)
        table = table.astype(float, order="C", casting="unsafe" if table.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the instance is not a table of numbers: {error}", FORMS) from None
    if table.ndim != 2:
        raise InputError(f"the instance has shape {table.shape}", FORMS)
    if np.ma.is_masked(data):
        table[data.mask] = np.nan
    return table
