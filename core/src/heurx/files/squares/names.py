"""Rows and columns matched by name: the header names what a column names."""

from collections.abc import Collection

import numpy as np

from heurx.errors import InputError
from heurx.files import blocks, headings
from heurx.files.blocks import Block, counts, is_text, is_value, rises
from heurx.files.grid import Grid
from heurx.files.layout import is_total
from heurx.files.numerals import is_number
from heurx.files.squares.positions import is_labelled_in_place
from heurx.files.squares.square import (
    MOST_LABEL_COLUMNS,
    Square,
    aligned,
    column_of,
    columns_beside,
    header_of,
    labels_or_distances,
    loosely,
)
from heurx.files.table import fold, shown

_ROWS_SAMPLED, _FAR = 10, 10


def by_name(grid: Grid, labelled: bool | None, other_names: Collection[str]) -> Square | None:
    header, body = header_of(grid), grid.rows[1:]
    if is_total(body[-1][0]) and len(body) > 2:
        body = body[:-1]
    for place in range(min(MOST_LABEL_COLUMNS, len(header) - 2)):
        labels = column_of(body, place)
        found = _places_in(header, labels, after=place)
        if len(body) < 2 or found.count(None) > (len(body) > 2):
            continue
        if place and all(map(is_value, header[place:])) and not grid.named:
            continue
        if all(map(is_value, header[1:])) and not _is_corner(grid, header, labels, labelled):
            return None
        if len(set(labels)) < len(labels):
            if sorted(labels) != sorted(header[-len(labels) :]):
                continue
            again = next(row for row, label in enumerate(labels) if label in labels[:row])
            raise grid.error(again + 1, f"{shown(labels[again])} is repeated", "give each place its own name")
        return _matched(grid, header, labels, found, other_names)
    return None


def _places_in(header: list[str], labels: list[str], after: int) -> list[int | None]:
    """The column that each label heads, as written or else whatever its case and punctuation."""
    exact = {name: place for place, name in enumerate(header) if place > after and name}
    loose = {loosely(name): place for name, place in exact.items()}
    loose = loose if len(loose) == len(exact) else {}
    return [exact.get(label, loose.get(loosely(label))) for label in labels]


def _is_corner(grid: Grid, header: list[str], labels: list[str], labelled: bool | None) -> bool:
    """Whether numbers along both edges are labels. A symmetric matrix also starts its rows as its columns."""
    corner, diagonal = header[0], {cell for p, row in enumerate(grid.rows[1:], 1) for cell in row[p : p + 1]}
    if labelled is not None or grid.named:
        return labelled is not False
    if not is_number(corner) and corner not in diagonal:
        return True
    if not corner and counts(labels):
        return True
    counted = counts(labels) and counts(header[1:])
    if counted or (not corner and rises(labels)) or _dwarf_the_distances(labels, grid):
        raise labels_or_distances(grid, "row and column")
    return False


def _dwarf_the_distances(labels: list[str], grid: Grid) -> bool:
    """Whether they are whole numbers far above the rest, as postal codes and customers' numbers are."""
    if len(labels) < 3 or not all(map(str.isdecimal, labels)):
        return False
    sample = [blocks.rough(cell) for row in grid.rows[1:_ROWS_SAMPLED] for cell in row[1:]]
    return bool(min(map(float, labels)) > _FAR * np.nanmax([0, *sample]))


def _matched(
    grid: Grid, header: list[str], labels: list[str], found: list[int | None], other_names: Collection[str]
) -> Square | None:
    """A triangle may lack its first row and last column, or its last row and first column."""
    body, lines = grid.rows[1 : len(labels) + 1], grid.lines[1 : len(labels) + 1]
    if overlong := [row for row, cells in enumerate(body, 1) if len(cells) > len(header)]:
        raise grid.error(overlong[0], "the row has more cells than the header", "give each column a name")
    known, taken = set(map(fold, (*headings.USUAL, *other_names))), set(found)
    beside = {place: column_of(body, place) for place in range(len(header)) if place not in taken}
    rowless = [p for p, cells in beside.items() if p and not _describes(header[p], cells, known)]
    others = columns_beside(
        grid, {header[p]: cells for p, cells in beside.items() if p not in rowless}, lines
    )
    if not rowless and None not in taken:
        block = _picked(body, found, grid)
        return Square(grid=grid, block=block, lines=lines, labels=labels, others=others, matched=True)
    is_data = is_text(labels) and any(is_number(header[place]) for place in rowless)
    if is_data or is_labelled_in_place(grid):
        return None
    names, rows = list(labels), list(body)
    for place in rowless:
        at = 0 if place < min(filter(None, found)) else len(names)
        names.insert(at, header[place])
        found.insert(at, place)
        rows.insert(at, [])
        lines.insert(at, grid.lines[0])
    block = _picked(rows, found, grid)
    filled = np.array([[cell not in blocks.BLANK for cell in row] for row in block])
    above, below = np.triu(filled, 1).sum(), np.tril(filled, -1).sum()
    if sorted([above, below]) != [0, len(block) * (len(block) - 1) // 2]:
        lone = [f"the column {shown(header[place])} has no row" for place in rowless[:1]]
        lone += [f"the row {shown(names[found.index(None)])} has no column"] if None in taken else []
        raise InputError(
            f"{grid.source}: {', and '.join(lone)}",
            "give each place a row and a column of one name, and remove other columns of numbers",
        )
    return Square(grid=grid, block=block, lines=lines, labels=names, others=others, matched=True)


def _describes(name: str, cells: list[str], known: Collection[str]) -> bool:
    named = fold(name) in known or is_total(name) or headings.says(name, known)
    return named or is_text(cells) or not (name or any(cells))


def _picked(rows: Block, places: list[int | None], grid: Grid) -> Block:
    """The given columns of each row. Between spaces an empty cell leaves no trace, so shape counts."""
    if grid.separator == " " and None not in places and all(rows):
        first = min(filter(None, places))
        if places == list(range(first, first + len(rows))):
            square = aligned([row[first : first + len(rows)] for row in rows], len(rows), grid, 1)
            if square:
                return square
    return [[row[p] if p is not None and p < len(row) else "" for p in places] for row in rows]
