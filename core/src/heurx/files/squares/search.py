"""Looks for a square below any title or count line: first by name, and then by position."""

from collections.abc import Collection

import attrs
import numpy as np

from heurx.files.blocks import is_value
from heurx.files.grid import Grid
from heurx.files.numerals import is_number
from heurx.files.squares.names import by_name
from heurx.files.squares.positions import by_position
from heurx.files.squares.square import (
    SQUARE_BY_CHANCE,
    Square,
)

_MOST_TITLE_ROWS = 20


def find_square(grid: Grid, labelled: bool | None, other_names: Collection[str]) -> Square | None:
    """`labelled` says whether numbers at the edges are labels; with None, it may be no matrix at all.

    Columns with `other_names` may stand beside the block, and are no places.
    """
    if len(grid.rows) > max(map(len, grid.rows), default=0) + _MOST_TITLE_ROWS:
        return _rewrapped(grid)
    grid, count = _trimmed(grid), None
    for start in range(min(len(grid.rows) - 1, _MOST_TITLE_ROWS)):
        rest = grid.below(start)
        if square := by_name(rest, labelled, other_names) or by_position(rest, labelled, count):
            if count not in (None, len(square.block)):
                problem = f"{count:,} places are announced, but the matrix has {len(square.block):,}"
                raise grid.error(start - 1, problem, "correct the count, or check that the file is complete")
            return square
        count = stated_count(grid.rows[start]) or None
        if grid.named or (count is None and not _is_title(*grid.rows[start : start + 2])):
            break
    return _rewrapped(grid)


def stated_count(row: list[str]) -> int | None:
    """The number in a line such as `5`, or `5 5` for the rows and the columns."""
    filled = [cell.strip() for cell in row if cell.strip()]
    is_count = len(filled) <= 2 and len(set(filled)) == 1 and filled[0].isdecimal() and len(filled[0]) < 19
    return int(filled[0]) if is_count else None


def _trimmed(grid: Grid) -> Grid:
    """Without comments, spaces, an empty margin on the left, and the empty cells that end each row."""
    kept = [place for place, row in enumerate(grid.rows) if not row[0].startswith("# ")]
    rows = [list(map(str.strip, grid.rows[place])) for place in kept]
    margin = min((next(place for place, cell in enumerate(row) if cell) for row in rows), default=0)
    for row in rows:
        del row[:margin]
        while not row[-1]:
            row.pop()
    return attrs.evolve(grid, rows=rows, lines=[grid.lines[place] for place in kept])


def _is_title(row: list[str], below: list[str]) -> bool:
    """Words, perhaps with a number among them. A row like the one below it is data."""
    numbers = list(map(is_number, row))
    if all(map(is_value, row)) or (any(numbers) and numbers == list(map(is_number, below))):
        return False
    return sum(numbers) < 2 or 2 * sum(numbers) < sum(map(bool, row))


def _rewrapped(grid: Grid) -> Square | None:
    """A count line, and then the square of that many numbers, wherever the lines break."""
    n = stated_count(grid.rows[0]) if grid.rows else None
    if not n or n <= SQUARE_BY_CHANCE or sum(map(len, grid.rows[1:])) != n * n:
        return None
    cells = [cell.strip() for row in grid.rows[1:] for cell in row]
    lines = np.repeat(grid.lines[1:], list(map(len, grid.rows[1:])))[::n].tolist()
    block = [cells[start : start + n] for start in range(0, n * n, n)]
    return Square(grid=grid, block=block, lines=lines, labels=None)
