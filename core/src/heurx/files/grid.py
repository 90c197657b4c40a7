"""Rows of cells, before it is known which of them is the header."""

from collections.abc import Sequence

import attrs

from heurx.errors import InputError
from heurx.files.numerals import Notation

MAX_CELLS = 50_000_000
"""The most cells that a table may have."""

_USUAL_DECIMAL = {";": ",", "\t": ""}


@attrs.frozen(eq=False)
class Grid:
    """The rows that are not empty, each with its line number."""

    source: str
    rows: list[list[str]]
    lines: list[int]
    separator: str = ""
    """Empty if the cells never were one text, as in a workbook."""
    named: bool = False
    """Whether the first row is known to be the header, as in a data frame."""

    @property
    def line_word(self) -> str:
        return "line" if self.separator else "row"

    def below(self, row: int) -> "Grid":
        """The rows from this one on."""
        return attrs.evolve(self, rows=self.rows[row:], lines=self.lines[row:])

    def notation(self, columns: Sequence[Sequence[str]]) -> Notation:
        return Notation(columns, _USUAL_DECIMAL.get(self.separator, "."), None if self.separator else ".")

    def error(self, row: int, problem: str, fix: str) -> InputError:
        return InputError(f"{self.source}, {self.line_word} {self.lines[row]}: {problem}", fix)


def check_size(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{source} has more than the limit of {MAX_CELLS:,} cells",
            "leave out the rows and columns that are not needed",
        )
