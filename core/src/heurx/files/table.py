"""A table's columns as text or numbers, with errors that point at the cell."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files.numerals import MISSING, Notation, is_number

_NOT_PLAIN = re.compile(r"[^-+0-9.,eE\n]")
_INT64 = np.iinfo(np.int64)


def fold(name: str) -> str:
    """A name without case, accents, spaces and punctuation: `Nº de Instância` gives `nodeinstancia`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def shown(cell: str) -> str:
    """A cell as a message quotes it."""
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")


@attrs.frozen(eq=False, slots=False)
class Column:
    """One column. `cells` holds its text, stripped; `lines` the place of each cell in the source."""

    name: str
    cells: Sequence[str] = attrs.field(repr=False)
    lines: Sequence[int] = attrs.field(repr=False)
    source: str
    notation: Notation = attrs.field(repr=False)
    line_word: str = "line"

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        """Which cells are empty or hold a mark such as `?` or `NA`."""
        return np.fromiter(map(MISSING.__contains__, self.cells), np.bool_, len(self.cells))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most filled cells are numbers, so that a typing slip is an error and not a category."""
        sample = [cell for cell in self.cells[:: len(self.cells) // 1000 + 1] if cell not in MISSING]
        sample = sample or [cell for cell in self.cells if cell not in MISSING]
        return 2 * sum(map(is_number, sample)) > len(sample)

    def numbers(self, *, allow_missing: bool = False) -> NDArray[np.float64]:
        """The cells as finite floats. A missing one is an error, or NaN with `allow_missing`."""
        values = self._plain_floats()
        if values is None:
            values = np.array(self._normalised(allow_missing), dtype=np.float64)
        if np.isinf(values).any():
            row = int(np.isinf(values).argmax())
            raise self.error(row, f"{shown(self.cells[row])} is too large", "keep values below 1e308")
        return values

    def exact(self) -> NDArray[np.int64] | NDArray[np.float64]:
        """The cells as exact integers if all are whole, and otherwise as floats."""
        values = self.numbers()
        return self.integers() if (values == np.floor(values)).all() else values

    def integers(self) -> NDArray[np.int64]:
        """The cells as exact integers, also beyond 2**53."""
        values = self.numbers()
        if (fractional := values != np.floor(values)).any():
            row = int(fractional.argmax())
            raise self.error(row, f"{shown(self.cells[row])} is not a whole number", "write an integer")
        large = np.abs(values) >= 2**53
        integers = np.where(large, 0, values).astype(np.int64)
        for row in np.flatnonzero(large).tolist():
            value = Decimal(self.notation.plain(self.cells[row]) or "")
            if not _INT64.min <= value <= _INT64.max or value != int(value):
                problem = f"{shown(self.cells[row])} cannot be held exactly"
                raise self.error(row, problem, "keep values whole and below 2**63, by scaling them down")
            integers[row] = int(value)
        return integers

    def with_cells(self, cells: Sequence[str]) -> "Column":
        """The same column with other text in its cells."""
        return attrs.evolve(self, cells=cells)

    def take(self, rows: Sequence[int]) -> "Column":
        return attrs.evolve(self, cells=[self.cells[r] for r in rows], lines=[self.lines[r] for r in rows])

    def error(self, row: int, problem: str, fix: str = "") -> InputError:
        """An error about the cell in `row`, counted from 0, that names its file, line and column."""
        return InputError(f"{self.place(row)}, column {shown(self.name)}: {problem}", fix)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.line_word} {self.lines[row]}"

    def _plain_floats(self) -> NDArray[np.float64] | None:
        """The usual case, without a Python step per cell: all filled, with one mark, which is decimal."""
        text = "\n".join(self.cells)
        marks = [mark for mark in ".," if mark in text]
        if len(marks) < 2 and not _NOT_PLAIN.search(text) and all(map(self.notation.is_decimal, marks)):
            with suppress(ValueError):
                cells = [cell.replace(",", ".") for cell in self.cells] if "," in marks else self.cells
                return np.array(cells, dtype=np.float64)
        return None

    def _normalised(self, allow_missing: bool) -> list[str]:
        plain = dict.fromkeys(MISSING, "nan") if allow_missing else {}
        for row, cell in enumerate(self.cells):
            if cell not in plain:
                if (number := self.notation.plain(cell)) is None:
                    raise self._not_a_number(row, cell)
                plain[cell] = number
        return [plain[cell] for cell in self.cells]

    def _not_a_number(self, row: int, cell: str) -> InputError:
        if cell in MISSING:
            marked = f" ({shown(cell)})" if cell else ""
            return self.error(row, f"the value is missing{marked}", "fill it in, or remove the row")
        if not is_number(cell):
            return self.error(row, f"{shown(cell)} is not a number", "write a plain number, such as 12.5")
        whole, decimal = re.sub("[.,]", "", cell), f"{cell}0"
        return self.error(
            row,
            f"{shown(cell)} is ambiguous: its mark may separate thousands or decimals",
            f"save the numbers without thousands separators ({whole}), with another count of decimals "
            f"({decimal}), or as xlsx",
        )


@attrs.frozen(eq=False)
class Table:
    """Columns of equal length. Without a header they are named `1`, `2`, ...

    `preamble` holds each row above the table, such as a title or `capacity; 50`, as a column named by its
    first cell.
    """

    source: str
    columns: tuple[Column, ...]
    has_header: bool
    preamble: tuple[Column, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, rows: Sequence[int]) -> "Table":
        """The table with only these rows, counted from 0."""
        return attrs.evolve(self, columns=tuple(column.take(rows) for column in self.columns))

    def find(self, *names: str) -> Column | None:
        """The column with the first of `names` that there is, whatever its case, spaces and accents."""
        for name in names:
            found = [column for column in self.columns if column.name == name]
            found = found or [column for column in self.columns if fold(column.name) == (fold(name) or None)]
            if len(found) > 1:
                raise InputError(
                    f"{self.source} has {len(found)} columns named {name!r}", "rename all but one"
                )
            if found:
                return found[0]
        return None

    def column(self, *names: str) -> Column:
        """As `find`, but it is an error if there is none."""
        if column := self.find(*names):
            return column
        present = ", ".join(map(shown, self.names[:30]))
        state = f"its columns are {present}" if self.has_header else "it has no header row"
        raise InputError(
            f"{self.source} has no column {names[0]!r}: {state}",
            f"head a column {' or '.join(map(repr, names[:4]))}, or name one that it has",
        )
