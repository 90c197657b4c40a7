"""A square of distances that was found, and what both ways to find one share."""

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import blocks
from heurx.files.blocks import Block, is_value, squared
from heurx.files.grid import Grid
from heurx.files.numerals import is_number
from heurx.files.table import Column, fold

MOST_LABEL_COLUMNS = 8
SQUARE_BY_CHANCE = 3
"""Up to this size, a table of coordinates is square by chance."""


@attrs.frozen(eq=False, kw_only=True)
class Square:
    """`others` are the columns beside the block. `matched` says that rows and columns have the same names."""

    grid: Grid
    block: Block
    lines: list[int]
    labels: list[str] | None
    others: tuple[Column, ...] = ()
    matched: bool = False

    def values(self) -> NDArray[np.float64]:
        names = self.labels or [str(place + 1) for place in range(len(self.block))]
        return blocks.values_of(self.block, names, self.lines, self.grid)


def column_of(rows: Block, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def header_of(grid: Grid) -> list[str]:
    """With an empty corner put in where there is none, as R and printed data frames leave it."""
    header, *body = grid.rows
    names_a_row = not is_value(header[0]) and header[0] in column_of(body, 0) and header[0] not in header[1:]
    return ["", *header] if names_a_row or max(map(len, body)) == len(header) + 1 else header


def loosely(label: str) -> str:
    return label.removesuffix(".0") if is_number(label) else fold(label) or label


def labels_or_distances(grid: Grid, edges: str) -> InputError:
    return grid.error(
        0,
        f"the first {edges} may hold labels or distances",
        "say which, with --set problem.layout=labelled-matrix or --set problem.layout=matrix; "
        "or head the columns x and y if they are coordinates",
    )


def columns_beside(grid: Grid, columns: dict[str, list[str]], lines: list[int]) -> tuple[Column, ...]:
    notation = grid.notation(list(columns.values()))
    return tuple(
        Column(name, cells, list(lines), grid.source, notation, grid.line_word)
        for name, cells in columns.items()
    )


def aligned(block: Block, size: int | None, grid: Grid, first_row: int) -> Block | None:
    square, widths = squared(block, size), list(map(len, block))
    if square and grid.separator == " " and 1 < len(set(widths)) < len(widths):
        short = widths.index(min(widths))
        problem = f"there are {widths[short]} distances, where other rows have {max(widths)}"
        raise grid.error(first_row + short, problem, "give every row as many, with inf for a missing road")
    return square
