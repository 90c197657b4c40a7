"""A text file as a stream of numbers that remember their lines."""

import re
from contextlib import suppress

import numpy as np

from heurx import Array
from heurx.errors import InputError
from heurx.files import Column, Notation

from ..items import MAX_ITEMS, MAX_WEIGHTS

_MAX_TOKENS = MAX_WEIGHTS + 2 * MAX_ITEMS
_MOST_REMARKS, _LONGEST_REMARK = 50, 500
COMMENT = re.compile(r"(?:#|//|^%).*", re.MULTILINE)
_LINE_OF_NUMBERS = re.compile(r"^[^\S\n]*[-+.]?\d(?:[-+.,;\d]|[^\S\n]|[eE][-+]?\d)*$", re.MULTILINE)
_SEPARATED_WITHOUT_COMMA = re.compile(r"\d[ \t;]+\d")


class Tokens:
    """The numbers below any title. Spaces, tabs, semicolons or, failing those, commas separate them."""

    def __init__(self, text: str, source: str, first_line: int = 1) -> None:
        comments = COMMENT.findall(text)[:_MOST_REMARKS]
        text = COMMENT.sub("", text).replace('"', "")
        start = found.start() if (found := _LINE_OF_NUMBERS.search(text)) else len(text)
        title = [line for line in text[:start].split("\n", _MOST_REMARKS)[:-1] if line.strip()]
        self.remarks = [remark[:_LONGEST_REMARK] for remark in (*title, *comments)]
        first_line += text.count("\n", 0, start)
        text = text[start:]
        usual_decimal = "," if ";" in text else "."
        if "," in text and not _SEPARATED_WITHOUT_COMMA.search(text):
            text = text.replace(",", " ")
        text = text.replace(";", " ")
        self.cells = text.split(maxsplit=_MAX_TOKENS)
        if len(self.cells) > _MAX_TOKENS:
            raise InputError(f"{source} holds over {_MAX_TOKENS:,} numbers", "put each instance in a file")
        lines = text.split("\n")
        widths = np.fromiter(map(len, map(str.split, lines)), np.int64, len(lines))
        self.widths: Array = widths[widths > 0]
        self.lines = np.repeat(np.arange(len(lines), dtype=np.int32) + first_line, widths)
        self.source, self.position = source, 0
        self._notation = Notation([self.cells], usual_decimal)

    @property
    def left(self) -> int:
        return len(self.cells) - self.position

    def take(self, count: int, what: str) -> Column:
        """The next `count` cells, which are converted only when their numbers are asked for."""
        if count > self.left:
            raise self.error(
                f"the file ends too soon: {count:,} numbers for {what} are due, not {self.left:,}"
            )
        self.position += count
        return self._column(slice(self.position - count, self.position), what)

    def take_rows(self, count: int, *names: str) -> list[Column]:
        """The columns of the next `count` lines, each of which has a number for every name."""
        start, width = self.position, len(names)
        first = int(np.searchsorted(np.cumsum(self.widths), start, side="right"))
        if self.widths[:first].sum() != start:
            raise self.error(f"the rows `{' '.join(names)}` should start on a line of their own")
        widths = self.widths[first : first + count]
        if len(uneven := np.flatnonzero(widths != width)):
            self.position += width * int(uneven[0])
            due = f"row {uneven[0] + 1:,} of {count:,} should be `{' '.join(names)}`"
            raise self.error(f"{due}, but holds {widths[uneven[0]]} numbers")
        if len(widths) < count:
            raise self.error(f"{count:,} items are announced, but {len(widths):,} follow")
        self.position += count * width
        return [self._column(slice(start + k, self.position, width), name) for k, name in enumerate(names)]

    def count(self, what: str) -> int:
        """The next number, which counts something."""
        column = self.take(1, what)
        with suppress(InputError):
            if (count := int(column.integers()[0])) >= 0:
                return count
        raise column.error(0, f"{column.cells[0][:40]!r} is not a count", "write a whole number")

    def finish(self) -> None:
        if self.left:
            raise self.error(f"{self.left:,} more numbers follow than the counts announce")

    def error(self, problem: str) -> InputError:
        line = f", line {self.lines[min(self.position, len(self.lines) - 1)]}" if self.cells else ""
        return InputError(
            f"{self.source}{line}: {problem}",
            "correct the counts or the rows, name the layout with --set problem.layout=NAME, "
            "or head the columns `profit` and `weight`",
        )

    def _column(self, cells: slice, name: str) -> Column:
        return Column(name, self.cells[cells], self.lines[cells], self.source, self._notation)  # type: ignore[arg-type]
