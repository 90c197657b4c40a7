"""Finds columns by their usual names, and reads amounts and times from them."""

import re
from collections.abc import Sequence

import numpy as np

from heurx import Array, InputError
from heurx.files import Column, Table, fold

_LARGEST = 1e12
_UNIT = re.compile(r"\s*(\(.*\)|\[.*\]|[ _](kg|t|m3|l|min|mins|minutes|km|eur|usd))\s*$", re.I)
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?\s*([ap]m)?", re.I)
_YES, _NO = {"1", "yes", "y", "true", "x", "depot", "sim"}, {"0", "no", "n", "false", "nao"}


class Columns:
    """A table that remembers which of its columns have been asked for."""

    def __init__(self, table: Table | None) -> None:
        self.table, self.used = table, list[Column]()

    def all(self, names: Sequence[str]) -> list[Column]:
        """A heading may end in a unit, as `Demand (kg)` does."""
        wanted, columns = set(map(fold, names)), self.table.columns if self.table else ()
        found = [
            c for c in columns if c not in self.used and {fold(c.name), fold(_UNIT.sub("", c.name))} & wanted
        ]
        self.used += found
        return found

    def find(self, names: Sequence[str]) -> Column | None:
        found = self.all(names)
        if len(found) > 1:
            names = f"{found[0].name!r} and {found[1].name!r}"
            problem = f"{found[0].source} has the columns {names}, which mean the same"
            raise InputError(problem, "rename or remove one")
        return found[0] if found else None

    def amounts(self, names: Sequence[str], blank: float) -> Array | None:
        column = self.find(names)
        return None if column is None else amounts(column, blank)


def amounts(column: Column, blank: float) -> Array:
    """Numbers that are not negative. A time such as 8:30 is that many minutes."""
    if is_clock(column):
        return np.array(
            [blank if column.missing[row] else _minutes(column, row) for row in range(len(column.cells))]
        )
    values = column.numbers(allow_missing=True)
    for row in np.flatnonzero((values < 0) | (values > _LARGEST)).tolist():
        raise column.error(row, f"{column.cells[row]} is not allowed", f"give 0 to {_LARGEST:g}")
    return np.where(np.isnan(values), blank, values)


def is_clock(column: Column | None) -> bool:
    return column is not None and any(":" in cell for cell in column.cells)


def flags(column: Column) -> Array:
    for row, cell in enumerate(column.cells):
        if not column.missing[row] and fold(cell) not in _YES | _NO:
            raise column.error(row, f"{cell[:40]!r} is neither yes nor no", "write yes, no, 1 or 0")
    return np.array([fold(cell) in _YES for cell in column.cells])


def _minutes(column: Column, row: int) -> float:
    if not (match := _CLOCK.fullmatch(column.cells[row])):
        raise column.error(
            row, f"{column.cells[row][:40]!r} is no time of day", "write all times as 8:30, or all as numbers"
        )
    hours = int(match[1]) % 12 + 12 * (match[4].lower() == "pm") if match[4] else int(match[1])
    return 60 * hours + int(match[2]) + int(match[3] or 0) / 60
