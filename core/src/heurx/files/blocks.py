"""A block of cells that may be the distances between places: whole, or one triangle."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from heurx.files.grid import Grid
from heurx.files.numerals import MISSING, Notation, is_number
from heurx.files.table import Column

Block = list[list[str]]

BLANK = MISSING | {"--", "---", "\u2013", "\u2014", "None", "none", "."}
INFINITE = frozenset(
    {"inf", "Inf", "INF", "+inf", "infinity", "Infinity", "INFINITY", "\u221e", "x", "X", "M"}
)
_MARKS = BLANK | INFINITE
_ROUNDED_ZERO = 1e-6


def is_value(cell: str) -> bool:
    return cell in _MARKS or is_number(cell)


def is_text(cells: list[str]) -> bool:
    """Whether more cells are words than numbers. Marks such as `inf` are neither."""
    filled = [cell for cell in cells if cell not in _MARKS]
    return 2 * sum(map(is_number, filled)) < len(filled)


def counts(cells: list[str]) -> bool:
    """Whether the cells are whole numbers that rise by one."""
    return len(cells) > 1 and _steps(cells) == {1}


def rises(cells: list[str]) -> bool:
    return min(_steps(cells), default=0) > 0


def squared(block: Block, size: int | None) -> Block | None:
    """The block with as many cells in each row as it has rows, if it is a square or a triangle.

    Rows end at their last filled cell. A triangle may lack its diagonal: `size` decides, if it is known.
    """
    n, widths = len(block), list(map(len, block))
    if n > 2 and widths in (list(range(n, 0, -1)), list(range(n - 1, -1, -1))) and all(map(all, block)):
        block = [[""] * (n - len(row)) + row for row in block]
    elif max(widths) != n and widths != list(range(n)):
        return None
    block = [row + [""] * (n - len(row)) for row in block]
    lower = all(BLANK.issuperset(row[place + 1 :]) for place, row in enumerate(block))
    upper = all(BLANK.issuperset(row[:place]) for place, row in enumerate(block))
    if lower != upper and (size == n + 1 if size else n > 2 and not _has_idle_diagonal(block)):
        blank = [""] * (n + 1)
        return [blank, *([*row, ""] for row in block)] if lower else [*(["", *row] for row in block), blank]
    return block if size in (None, n) else None


def has_diagonal(block: Block) -> bool:
    """Whether the diagonal looks like the way from each place to itself: all alike, or all nothing."""
    diagonal = {row[place] for place, row in enumerate(block)}
    return len(diagonal) == 1 or not any(rough(cell) > _ROUNDED_ZERO for cell in diagonal)


def is_symmetric(block: Block) -> bool:
    return all(row == list(column) for row, column in zip(block, zip(*block, strict=True), strict=True))


def values_of(block: Block, names: list[str], lines: list[int], grid: Grid) -> NDArray[np.float64]:
    """The numbers, with NaN for a blank and infinity for `inf`. The diagonal may be anything."""
    columns = [list(cells) for cells in zip(*block, strict=True)]
    for place, cells in enumerate(columns):
        cells[place] = "0"
    notation = grid.notation(columns)
    values = np.empty((len(block), len(block)))
    for place, cells in enumerate(columns):
        values[:, place] = distances_in(
            Column(names[place], cells, lines, grid.source, notation, grid.line_word)
        )
    np.fill_diagonal(values, [rough(row[place]) for place, row in enumerate(block)])
    return values


def distances_in(column: Column) -> NDArray[np.float64]:
    if _MARKS.isdisjoint(column.cells):
        return column.numbers()
    cells = ["0" if cell in _MARKS else cell for cell in column.cells]
    values = column.with_cells(cells).numbers()
    for marks, value in (BLANK, np.nan), (INFINITE, np.inf):
        values[np.fromiter(map(marks.__contains__, column.cells), np.bool_, len(cells))] = value
    return values


def _has_idle_diagonal(block: Block) -> bool:
    """Whether the diagonal is nothing, or one number above all others, and so not a triangle's own edge."""
    diagonal = [rough(row[place]) for place, row in enumerate(block)]
    if not any(value > _ROUNDED_ZERO for value in diagonal):
        return True
    others = (cell for place, row in enumerate(block) for cell in (*row[:place], *row[place + 1 :]))
    return len(set(diagonal)) == 1 and not any(rough(cell) >= diagonal[0] for cell in others)


def rough(cell: str) -> float:
    """A cell's size, where a doubt about its decimal mark does no harm; NaN if it is no number."""
    plain = Notation([], "", "," if "," in cell else ".").plain(cell)
    return float(plain) if plain else math.nan


def _steps(cells: list[str]) -> set[int]:
    whole = [cell.removesuffix(".0") for cell in cells]
    if not all(cell.isdecimal() and len(cell) < 19 for cell in whole):
        return set()
    return {int(after) - int(before) for before, after in pairwise(whole)}
