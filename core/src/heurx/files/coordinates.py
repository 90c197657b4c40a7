"""Tables with a row for each place: its coordinates and its label."""

from collections.abc import Collection, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import headings
from heurx.files.layout import is_total
from heurx.files.table import Column, Table, fold, shown

MAX_MAGNITUDE = 1e100
_CHOOSE = "name the columns, as in --set problem.coordinates=x,y"


@attrs.frozen
class Axes:
    """The columns of coordinates: latitude and longitude if `on_earth`."""

    columns: Sequence[Column]
    on_earth: bool = False

    def points(self) -> NDArray[np.float64]:
        limits = (90, 360) if self.on_earth else [MAX_MAGNITUDE] * len(self.columns)
        return np.column_stack([_within(*both) for both in zip(self.columns, limits, strict=True)])


def chosen_axes(table: Table, names: Sequence[str], on_earth: bool) -> Axes:
    """The columns that the user named, which are degrees if their headings or `on_earth` say so."""
    if len(names) not in ((2,) if on_earth else (2, 3)):
        raise InputError(f"problem.coordinates names {len(names)} column(s)", _CHOOSE)
    columns = tuple(map(table.column, names))
    named = _degrees(columns) if len(columns) == 2 else None
    return named or Axes(columns, on_earth)


def named_axes(table: Table) -> Axes | None:
    """Columns such as `x` and `y`, `East (m)` and `North (m)`, or `latitude_deg` and `longitude_deg`."""
    if not table.has_header:
        return None
    degrees, x, y = (
        _degrees(table.columns),
        _axis(table.columns, headings.X),
        _axis(table.columns, headings.Y),
    )
    flat = x and y and x is not y and not (degrees and {x, y} == set(degrees.columns))
    if degrees and x and flat:
        problem = f"{table.source} has both {x.name!r} and {degrees.columns[0].name!r}"
        raise InputError(problem, f"keep either x and y or latitude and longitude, or {_CHOOSE}")
    if x and y and flat:
        return Axes([x, y, *filter(None, [_axis(table.columns, headings.Z)])])
    return degrees


def unnamed_axes(table: Table, on_earth: bool, *, stated: bool) -> Axes | None:
    """`x y`, or `label x y`. Under unknown headings they may be anything, unless `stated` to be points."""
    first, width = table.columns[0], len(table.columns)
    if table.has_header and not stated:
        return None
    labelled = width > 2 and (not first.is_numeric or _numbers_rows(first))
    columns = table.columns[labelled:]
    if len(columns) == 3 and not columns[-1].is_numeric:
        columns = columns[:-1]
    if labelled and not columns[0].is_numeric:
        return None
    return Axes(columns, on_earth) if len(columns) == 2 or (len(columns) == 3 and stated > on_earth) else None


def row_labels(table: Table, axes: Axes) -> tuple[NDArray[Any], Sequence[str] | None]:
    """An id, else a name, else the row from 1; and the names, if they are not the labels."""
    for column in table.columns[:2]:
        if is_total(column.cells[-1]):
            raise column.error(len(table) - 1, "this row is a total and no place", "remove it")
    rest = attrs.evolve(table, columns=tuple(c for c in table.columns if c not in axes.columns))
    words = (column for column in rest.columns if not column.is_numeric)
    candidates = [*filter(None, map(rest.find, headings.NAME)), *words]
    names = next((column for column in candidates if len(set(column.cells) - {""}) == len(table)), None)
    unheaded = rest.columns[0] if rest.columns[:1] == table.columns[:1] and not table.has_header else None
    if ids := rest.find(*headings.ID) or unheaded or names:
        return labels_of(ids), names.cells if names and names is not ids else None
    return np.arange(1, len(table) + 1), None


def labels_of(column: Column) -> NDArray[Any]:
    if len(set(column.cells) - {""}) < len(column.cells):
        seen = {""}
        for row, cell in enumerate(column.cells):
            if cell in seen:
                problem = f"the id {shown(cell)} is repeated" if cell else "the id is missing"
                raise column.error(row, problem, "give each place its own id")
            seen.add(cell)
    return typed(column.cells)


def typed(labels: Sequence[str]) -> NDArray[Any]:
    """Whole numbers if they are all written as such, and otherwise text."""
    whole = all(len(cell) < 19 and cell.isdecimal() and str(int(cell)) == cell for cell in labels)
    return np.array(labels, np.int64 if whole else object)


def _degrees(columns: Sequence[Column]) -> Axes | None:
    latitude, longitude = _axis(columns, headings.LATITUDE), _axis(columns, headings.LONGITUDE)
    if not latitude or not longitude or latitude is longitude:
        return None
    if headings.says(latitude.name, ("rad", "radians")):
        raise latitude.error(0, "the heading says radians", "give degrees")
    return Axes([latitude, longitude], on_earth=True)


def _axis(columns: Sequence[Column], names: Collection[str]) -> Column | None:
    """The column that has one of the names, or else the column of numbers that has one among its words."""
    found = [column for column in columns if fold(column.name) in names]
    found = found or [c for c in columns if headings.says(c.name, names) and c.is_numeric]
    if len(found) > 1:
        both = " and ".join(shown(column.name) for column in found[:2])
        raise InputError(f"{found[0].source} has both {both}", _CHOOSE)
    return found[0] if found else None


def _numbers_rows(column: Column) -> bool:
    values = column.numbers()
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _within(column: Column, limit: float) -> NDArray[np.float64]:
    values = column.numbers()
    if len(outside := np.flatnonzero(np.abs(values) > limit)):
        problem = f"{column.cells[outside[0]][:40]} is not between -{limit:g} and {limit:g}"
        raise column.error(outside[0], problem, "check the column's heading and its unit")
    return values
