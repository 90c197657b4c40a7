"""Rows and columns matched by position, which needs more evidence the less labels look like labels."""

from collections.abc import Iterator

from heurx.files import blocks
from heurx.files.blocks import Block, counts, has_diagonal, is_text, rises
from heurx.files.grid import Grid
from heurx.files.numerals import is_number
from heurx.files.squares.square import (
    MOST_LABEL_COLUMNS,
    SQUARE_BY_CHANCE,
    Square,
    aligned,
    column_of,
    columns_beside,
    header_of,
    labels_or_distances,
    loosely,
)


def by_position(grid: Grid, labelled: bool | None, count: int | None) -> Square | None:
    return _first_that_fits(grid, _edges(grid, labelled), labelled, count)


def is_labelled_in_place(grid: Grid) -> bool:
    """Whether both sides have labels that go together by position, whatever they are called."""
    framed = (edges for edges in _edges(grid, None) if all(edges))
    return _first_that_fits(grid, framed, None, None) is not None


def _first_that_fits(
    grid: Grid, frames: Iterator[tuple[list[str], int]], labelled: bool | None, count: int | None
) -> Square | None:
    for header, first in frames:
        body, lines = grid.rows[bool(header) :], grid.lines[bool(header) :]
        row_labels, column_labels = column_of(body, 0) if first else [], header[first:]
        size = len(row_labels) or len(column_labels) or (count if count == len(body) + 1 else None)
        block = aligned([row[first:] for row in body], size, grid, bool(header))
        if not block or len(column_labels) != len(block) * bool(header) or is_text(block[0]):
            continue
        if labelled is None and not _is_convincing(grid, block, row_labels, column_labels):
            continue
        beside = {header[p] if header else str(p + 1): column_of(body, p) for p in range(first)}
        # Names are more use than a count of the rows.
        labels = max(row_labels, column_labels, key=lambda cells: (is_text(cells), bool(cells))) or None
        if len(block) > len(body):
            lines = [*lines, lines[-1]] if any(block[0]) else [lines[0], *lines]
        return Square(
            grid=grid, block=block, lines=lines, labels=labels, others=columns_beside(grid, beside, lines)
        )
    return None


def _edges(grid: Grid, labelled: bool | None) -> Iterator[tuple[list[str], int]]:
    """Each way to frame the block: its header, if it has one, and the number of columns on its left."""
    top, header = grid.rows[0], header_of(grid)
    places = range(min(MOST_LABEL_COLUMNS, len(header)))
    left = max((place + 1 for place in places if is_text(column_of(grid.rows[1:], place))), default=0)
    if grid.named or is_text(header[left:]):
        yield from [(header, left)] if left else [(top, 0), (header, 1)]
    elif left:
        yield from [([], left), (header, left)]
    elif labelled:
        yield from [(header, 1), (top, 0), ([], 1)]
    elif labelled is None:
        yield from [(header, 1)] * (not is_number(header[0]))
        yield from [([], 0), (top, 0), ([], 1)]
    else:
        yield [], 0


def _is_convincing(grid: Grid, block: Block, rows: list[str], columns: list[str]) -> bool:
    diagonal, small = has_diagonal(block), len(block) <= SQUARE_BY_CHANCE
    numbered = [labels for labels in (rows, columns) if labels and not is_text(labels)]
    if len(block) < 3 or (small and not diagonal):
        return False
    if not all(counts(labels) or (diagonal and (rises(labels) or grid.named)) for labels in numbered):
        return False
    if rows and columns:
        where = {loosely(name): place for place, name in enumerate(columns)}
        misplaced = any(where.get(loosely(name), place) != place for place, name in enumerate(rows))
        return (diagonal or blocks.is_symmetric(block)) and (not misplaced or len(numbered) == 2)
    if not rows and not columns and not is_number(grid.rows[0][0]) and counts(grid.rows[0][1:]):
        raise labels_or_distances(grid, "row")
    if not rows and not columns and counts(column_of(grid.rows, 0)) and (small or not diagonal):
        raise labels_or_distances(grid, "column")
    return True
