"""Numbers as people write them: with a decimal point or comma, and perhaps with thousands separators."""

import re
from collections.abc import Sequence
from functools import cached_property

MISSING = frozenset({"", "?", "-", "NA", "N/A", "n/a", "#N/A", "#N/D", "NaN", "nan", "null", "NULL", "<NA>"})

_SPACES = " \u00a0\u202f'"
_OTHER = {".": ",", ",": "."}


def _form(mark: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{_OTHER[mark]}{_SPACES}]\d{{3}})+"
    fraction = r"\.\d*" if mark == "." else r",\d+"
    return rf"[-+\u2212]?(?:(?:{grouped}|\d+)(?:{fraction})?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


_FORMS = {mark: re.compile(_form(mark), re.ASCII) for mark in _OTHER}
_TO_PLAIN = {mark: str.maketrans(f"{mark}\u2212", ".-", _OTHER[mark] + _SPACES) for mark in _OTHER}
_TWO_READINGS = r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}"


def is_number(cell: str) -> bool:
    return bool(_FORMS["."].fullmatch(cell) or _FORMS[","].fullmatch(cell))


class Notation:
    """How one table writes its numbers. Only a value like 1.234 or 1,234 needs the other cells to tell.

    `usual` is the decimal mark that goes with the table's separator, and is empty for tabs, which go with
    both. `stated` is one that is known for sure.
    """

    def __init__(self, columns: Sequence[Sequence[str]], usual: str, stated: str | None = None) -> None:
        self._columns, self._usual, self._stated = columns, usual, stated

    def plain(self, cell: str) -> str | None:
        """The cell in Python's notation; None if it is no number or has two readings."""
        marks = [mark for mark, form in _FORMS.items() if form.fullmatch(cell)]
        if len(marks) == 2 and (written := next((mark for mark in marks if mark in cell), None)):
            marks = [written] if self.is_decimal(written) else [_OTHER[written]] * self._groups(written)
        return cell.translate(_TO_PLAIN[marks[0]]) if marks else None

    def is_decimal(self, mark: str) -> bool:
        """Whether `mark` is the decimal mark in a value with two readings."""
        if mark == self._stated:
            return True
        return _OTHER[mark] not in self._proven and (mark in self._proven or mark == self._presumed)

    def _groups(self, mark: str) -> bool:
        """Whether `mark` separates thousands: it does so beyond doubt in another cell, and never decimals."""
        return mark in self._grouping and mark not in self._proven

    @cached_property
    def _presumed(self) -> str:
        """A column of 987 and 1.234 is what thousands separators make of whole numbers."""
        if self._usual:
            return self._usual
        two_readings = re.compile(_TWO_READINGS).fullmatch
        mixed = (any(map(str.isdigit, cells)) and any(map(two_readings, cells)) for cells in self._columns)
        return "" if any(mixed) else "."

    @cached_property
    def _text(self) -> str:
        return "\n".join("\n".join(column) for column in self._columns)

    @cached_property
    def _proven(self) -> set[str]:
        """The decimal marks of the cells that have one reading only."""
        return {
            mark
            for mark in _OTHER
            if mark in self._text and self._holds(rf"(?=.*[.,])(?!{_TWO_READINGS}$){_form(mark)}")
        }

    @cached_property
    def _grouping(self) -> set[str]:
        return {
            mark
            for mark, decimal in _OTHER.items()
            if self._holds(rf"(?=.*[{mark}])(?!{_TWO_READINGS}$){_form(decimal)}")
        }

    def _holds(self, cell: str) -> bool:
        return re.search(f"^{cell}$", self._text, re.MULTILINE | re.ASCII) is not None
