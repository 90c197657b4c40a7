"""Cities from a table: x and y, latitude and longitude, or a square of distances."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Column, Table, is_total

from ..cities import Cities
from ..distances import Reals
from .limits import MAX_MAGNITUDE, check_size

X, Y, Z = ((axis, f"{axis} coord", f"coord {axis}", f"coordenada {axis}") for axis in "xyz")
LATITUDE = ("latitude", "lat")
LONGITUDE = ("longitude", "lon", "lng", "long")
ID = ("id", "city id", "node")
NAME = ("name", "city", "label", "nome", "cidade")
HEADINGS = (*X, *Y, *Z, *LATITUDE, *LONGITUDE, *ID, *NAME)


def from_table(table: Table, name: str) -> Cities:
    """Cities without an id, or a name of their own, are numbered from 1."""
    check_size(len(table), table.source)
    for column in table.columns[:2]:
        if is_total(column.cells[-1]):
            raise column.error(len(table) - 1, "this row is a total and no city", "remove it")
    flat, round_earth = table.find(*X) or table.find(*Y), table.find(*LATITUDE) or table.find(*LONGITUDE)
    if flat and round_earth:
        problem = f"{table.source} has both {flat.name!r} and {round_earth.name!r}"
        raise InputError(problem, "keep either x and y or latitude and longitude")
    if round_earth:
        degrees = [_within(table.column(*LATITUDE), 90), _within(table.column(*LONGITUDE), 360)]
        return Cities(name=name, ids=_ids(table), metric="GREAT_CIRCLE", points=np.column_stack(degrees))
    if flat:
        axes = [table.column(*X), table.column(*Y), *filter(None, [table.find(*Z)])]
        return Cities(name=name, ids=_ids(table), metric="EUCLIDEAN", points=_numbers(axes))
    return _by_shape(table, name)


def _by_shape(table: Table, name: str) -> Cities:
    first, n = table.columns[0], len(table)
    if len(table.columns) - n in (0, 1) and _is_square_of_distances(table.columns[-n:]):
        return _distances(table, name)
    if not table.has_header and len(table.columns) == 2:
        return Cities(name=name, ids=np.arange(1, n + 1), metric="EUCLIDEAN", points=_numbers(table.columns))
    if not table.has_header and len(table.columns) == 3 and (not first.is_numeric or _counts(first)):
        return Cities(name=name, ids=_labels(first), metric="EUCLIDEAN", points=_numbers(table.columns[1:]))
    state = f"its columns are {', '.join(table.names[:8])[:200]}" if table.has_header else "it has no header"
    raise InputError(
        f"{table.source} is not a TSPLIB file, and it is unclear where its coordinates are: {state}",
        "head the columns x and y, or latitude and longitude; or give distances with a zero diagonal",
    )


def _is_square_of_distances(columns: Sequence[Column]) -> bool:
    diagonal = (column.cells[row] for row, column in enumerate(columns))
    return len(columns) > 2 and not any(cell.strip("0.,-") for cell in diagonal)


def _distances(table: Table, name: str) -> Cities:
    n = len(table)
    check_size(n, table.source, matrix=True)
    columns, labels = table.columns[-n:], table.columns[0] if len(table.columns) > n else None
    for index, column in enumerate(columns):
        if labels and table.has_header and labels.cells[index] != column.name:
            problem = f"the row {labels.cells[index]!r} stands where the column {column.name!r} does"
            raise labels.error(index, problem, "give the rows and the columns in one order")
        if gaps := [row for row in np.flatnonzero(column.missing) if row != index]:
            raise column.error(int(gaps[0]), "the distance is missing", "fill in both halves of the table")
    matrix = np.nan_to_num(np.column_stack([_within(c, MAX_MAGNITUDE, gaps=True) for c in columns]))
    ids = _labels(labels) if labels else np.array(table.names) if table.has_header else np.arange(1, n + 1)
    if len(np.unique(ids)) < n:
        raise InputError(f"{table.source} has a repeated column name", "give each city its own name")
    return Cities(name=name, ids=ids, metric="EXPLICIT", matrix=matrix)


def _within(column: Column, limit: float, *, gaps: bool = False) -> Reals:
    values = column.numbers(allow_missing=gaps)
    if len(outside := np.flatnonzero(np.abs(values) > limit)):
        problem = f"{column.cells[outside[0]][:40]} is not between -{limit:g} and {limit:g}"
        raise column.error(outside[0], problem, "check the column's heading and its unit")
    return values


def _numbers(columns: Sequence[Column]) -> Reals:
    return np.column_stack([_within(column, MAX_MAGNITUDE) for column in columns])


def _counts(column: Column) -> bool:
    values = column.numbers()
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _ids(table: Table) -> NDArray[Any]:
    if column := table.find(*ID):
        return _labels(column)
    column = table.find(*NAME)
    if column and len(set(column.cells) - {""}) == len(table):
        return _labels(column)
    return np.arange(1, len(table) + 1)


def _labels(column: Column) -> NDArray[Any]:
    """Whole numbers if they are all written as such, and otherwise text."""
    seen: set[str] = set()
    for row, cell in enumerate(column.cells):
        if not cell or cell in seen:
            problem = f"the id {cell[:40]!r} is repeated" if cell else "the id is missing"
            raise column.error(row, problem, "give each city its own id")
        seen.add(cell)
    whole = all(len(cell) < 19 and cell.isdecimal() and str(int(cell)) == cell for cell in column.cells)
    return np.array(column.cells, np.int64 if whole else object)
