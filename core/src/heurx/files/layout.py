"""Finds where a table starts, perhaps below a title, and whether it ends in a row of totals."""

import math
from collections import Counter
from collections.abc import Collection

from heurx.files.grid import Grid
from heurx.files.numerals import MISSING, Notation, is_number
from heurx.files.table import fold

SAMPLE_ROWS = 200
_TOTALS = ("total", "totals", "totais", "sum", "soma", "grandtotal", "totalgeral")


def locate(grid: Grid, header: bool | None, expect: Collection[str]) -> tuple[int, bool]:
    """The first row of the table, and whether it is a header.

    A doubtful row stays in the table, where it gives an error, since above it nobody would miss it.
    """
    rows = [[cell.strip() for cell in row] for row in grid.rows[:SAMPLE_ROWS]]
    shape = _Shape(rows[len(rows) // 2 :], set(map(fold, expect)) - {""})
    first_data = next((index for index, row in enumerate(rows) if shape.is_data(row)), len(rows) - 1)
    if header is not False:
        above = rows[: first_data + (not shape.numeric)]
        scores = [shape.header_score(row) for row in above]
        if any(scores):
            best = scores.index(max(scores))
            if shape.numeric or header or _names_are_new(rows[best], rows[best + 1 :]):
                return best, True
        if above and grid.separator not in " \t" and shape.is_short_header(above[-1]):
            return len(above) - 1, True
    start = next(
        (index for index, row in enumerate(rows[:first_data]) if not shape.is_title(row)), first_data
    )
    return start, bool(header)


def is_total(cell: str) -> bool:
    """Whether a cell is what people call a row of sums, in English or Portuguese."""
    return fold(cell) in _TOTALS


def ends_in_totals(columns: list[list[str]], notation: Notation) -> bool:
    """Whether the last row is called a total, and holds the sum of a column too."""
    if not any(is_total(cells[-1]) for cells in columns):
        return False
    for cells in columns:
        *terms, total = (float(notation.plain(cell) or 0) for cell in cells)
        if total and math.isclose(sum(terms), total, rel_tol=1e-3):
            return True
    return False


class _Shape:
    """What the rows well inside the table look like, and the names that its header is expected to hold."""

    def __init__(self, body: list[list[str]], expected: set[str]) -> None:
        votes: Counter[int] = Counter()
        for row in body:
            for index, cell in enumerate(row):
                if cell not in MISSING:
                    votes[index] += 1 if is_number(cell) else -1
        self.numeric = [index for index, vote in votes.items() if vote >= 0]
        self.filled = usual_length([_filled(row) for row in body])
        self.length = usual_length(body)
        self.expected = expected

    def is_data(self, row: list[str]) -> bool:
        if not self.numeric:
            return len(_filled(row)) >= self.filled
        return not self._labels(row) and 2 * sum(map(is_number, self._at_numbers(row))) > len(self.numeric)

    def is_title(self, row: list[str]) -> bool:
        cells = _filled(row)
        return _is_comment(row) or (len(cells) < self.filled and not any(map(is_number, cells)))

    def header_score(self, row: list[str]) -> tuple[int, ...]:
        """Empty if the row cannot be the header. A header scores above a title, or a row of units."""
        known, labels = len(self.expected.intersection(map(fold, row))), self._labels(row)
        plausible = 2 * len(labels) > len(self.numeric) if self.numeric else self.is_data(row)
        if known >= 2 or (plausible and len(row) >= self.filled and not _is_comment(row)):
            return len(_filled(row)) >= self.filled - 1, known, len(row) == self.length, len(set(labels))
        return ()

    def is_short_header(self, row: list[str]) -> bool:
        """Names above rows that have more cells, as when decimal commas are also the separator."""
        cells = _filled(row)
        enough = max(2, self.filled / 2) <= len(cells) < self.filled
        return enough and not _is_comment(row) and not any(map(is_number, cells))

    def _at_numbers(self, row: list[str]) -> list[str]:
        return [row[index] for index in self.numeric if index < len(row)]

    def _labels(self, row: list[str]) -> list[str]:
        return [cell for cell in self._at_numbers(row) if cell not in MISSING and not is_number(cell)]


def usual_length(rows: list[list[str]]) -> int:
    """The commonest length of a row; of several, the last to occur."""
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ")


def _names_are_new(first: list[str], rest: list[list[str]]) -> bool:
    """In a table of text alone, a header is told by its cells not coming back."""
    return not any(name == cell for row in rest for name, cell in zip(first, row, strict=False))
