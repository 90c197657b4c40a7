"""Lines of numbers in benchmark files, with errors that name the line."""

import re
from typing import NamedTuple

import numpy as np

from heurx import Array, InputError

_LARGEST = 1e12
_COMMENT = re.compile(r"#.*")


class Line(NamedTuple):
    source: str
    number: int
    text: str

    def error(self, problem: str, fix: str = "") -> InputError:
        return InputError(f"{self.source}, line {self.number}: {problem}", fix)

    def numbers(self, count: int | None = None, signed: bool = False) -> Array:
        try:
            values = np.array(self.text.split(), float)
        except ValueError:
            raise self.error(
                f"{self.text[:60]!r} is not numbers", "write plain numbers, such as 12.5"
            ) from None
        if count is not None and len(values) != count:
            raise self.error(f"there are {len(values)} numbers, and {count} are expected")
        for value in values[~((abs(values) <= _LARGEST) & (signed | (values >= 0)))]:
            raise self.error(
                f"{value:g} is not allowed here", f"give {-_LARGEST * signed + 0:g} to {_LARGEST:g}"
            )
        return values

    def as_count(self) -> int:
        (value,) = self.numbers(1)
        if value < 1 or value != int(value):
            raise self.error(f"{value:g} is no count", "give a whole number, at least 1")
        return int(value)


def lines_of(text: str, source: str) -> list[Line]:
    """Those that hold more than a comment."""
    numbered = enumerate(text.split("\n"), 1)
    bare = ((number, _COMMENT.sub("", line).strip(" \t\xa0\x1a\ufeff")) for number, line in numbered)
    return [Line(source, number, line) for number, line in bare if line]


def require_windows_in_order(opens: Array, closes: Array, lines: list[Line]) -> None:
    for row in np.flatnonzero(closes < opens):
        raise lines[row].error(f"the window closes at {closes[row]:g}, before it opens at {opens[row]:g}")
