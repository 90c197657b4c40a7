"""Finds a square of distances in rows of cells, and tells its labels from its numbers.

There are two ways. If the header names what a column names, rows and columns are matched by name.
Otherwise they are matched by position, which needs more evidence the less the labels look like labels.
"""

from collections.abc import Collection, Iterator

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import blocks, headings
from heurx.files.blocks import Block, counts, has_diagonal, is_text, is_value, rises, squared
from heurx.files.grid import Grid
from heurx.files.layout import is_total
from heurx.files.numerals import is_number
from heurx.files.table import Column, fold, shown

_MOST_TITLE_ROWS = 20
_MOST_LABEL_COLUMNS = 8
# Up to this size, a table of coordinates is square by chance.
_SQUARE_BY_CHANCE = 3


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


def find_square(grid: Grid, labelled: bool | None, other_names: Collection[str]) -> Square | None:
    """`labelled` says whether numbers at the edges are labels; with None, it may be no matrix at all.

    Columns with `other_names` may stand beside the block, and are no places.
    """
    if len(grid.rows) > max(map(len, grid.rows), default=0) + _MOST_TITLE_ROWS:
        return _rewrapped(grid)
    grid, count = _trimmed(grid), None
    for start in range(min(len(grid.rows) - 1, _MOST_TITLE_ROWS)):
        rest = grid.below(start)
        if square := _by_name(rest, labelled, other_names) or _by_position(rest, labelled, count):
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
    if not n or n <= _SQUARE_BY_CHANCE or sum(map(len, grid.rows[1:])) != n * n:
        return None
    cells = [cell.strip() for row in grid.rows[1:] for cell in row]
    lines = np.repeat(grid.lines[1:], list(map(len, grid.rows[1:])))[::n].tolist()
    block = [cells[start : start + n] for start in range(0, n * n, n)]
    return Square(grid=grid, block=block, lines=lines, labels=None)


def _column(rows: Block, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def _header_of(grid: Grid) -> list[str]:
    """With an empty corner put in where there is none, as R and printed data frames leave it."""
    header, *body = grid.rows
    names_a_row = not is_value(header[0]) and header[0] in _column(body, 0) and header[0] not in header[1:]
    return ["", *header] if names_a_row or max(map(len, body)) == len(header) + 1 else header


def _by_name(grid: Grid, labelled: bool | None, other_names: Collection[str]) -> Square | None:
    header, body = _header_of(grid), grid.rows[1:]
    if is_total(body[-1][0]) and len(body) > 2:
        body = body[:-1]
    for place in range(min(_MOST_LABEL_COLUMNS, len(header) - 2)):
        labels = _column(body, place)
        found = _places_in(header, labels, after=place)
        if len(body) < 2 or found.count(None) > (len(body) > 2):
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
    loose = {_loosely(name): place for name, place in exact.items()}
    loose = loose if len(loose) == len(exact) else {}
    return [exact.get(label, loose.get(_loosely(label))) for label in labels]


def _loosely(label: str) -> str:
    return label.removesuffix(".0") if is_number(label) else fold(label) or label


def _is_corner(grid: Grid, header: list[str], labels: list[str], labelled: bool | None) -> bool:
    """Whether numbers along both edges are labels. A symmetric matrix also starts its rows as its columns."""
    corner, diagonal = header[0], {cell for p, row in enumerate(grid.rows[1:], 1) for cell in row[p : p + 1]}
    if labelled is not None or grid.named:
        return labelled is not False
    if not is_number(corner) and corner not in diagonal:
        return True
    if not corner and counts(labels):
        return True
    if not corner or (counts(labels) and counts(header[1:])):
        raise _labels_or_distances(grid, "row and column")
    return False


def _labels_or_distances(grid: Grid, edges: str) -> InputError:
    return grid.error(
        0,
        f"the first {edges} may hold labels or distances",
        "say which, with --set problem.layout=labelled-matrix or --set problem.layout=matrix; "
        "or head the columns x and y if they are coordinates",
    )


def _matched(
    grid: Grid, header: list[str], labels: list[str], found: list[int | None], other_names: Collection[str]
) -> Square | None:
    """A triangle may lack its first row and last column, or its last row and first column."""
    body, lines = grid.rows[1 : len(labels) + 1], grid.lines[1 : len(labels) + 1]
    if overlong := [row for row, cells in enumerate(body, 1) if len(cells) > len(header)]:
        raise grid.error(overlong[0], "the row has more cells than the header", "give each column a name")
    known, taken = set(map(fold, (*headings.USUAL, *other_names))), set(found)
    beside = {place: _column(body, place) for place in range(len(header)) if place not in taken}
    rowless = [p for p, cells in beside.items() if p and not _describes(header[p], cells, known)]
    others = _others(grid, {header[p]: cells for p, cells in beside.items() if p not in rowless}, lines)
    if not rowless and None not in taken:
        block = _picked(body, found, grid)
        return Square(grid=grid, block=block, lines=lines, labels=labels, others=others, matched=True)
    is_data = is_text(labels) and any(is_number(header[place]) for place in rowless)
    if is_data or _by_position(grid, None, None):
        return None
    names, rows = list(labels), list(body)
    for place in rowless:
        at = 0 if place < min(filter(None, found)) else len(names)
        for items, item in (names, header[place]), (found, place), (rows, []), (lines, grid.lines[0]):
            items.insert(at, item)  # type: ignore[attr-defined]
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


def _others(grid: Grid, columns: dict[str, list[str]], lines: list[int]) -> tuple[Column, ...]:
    notation = grid.notation(list(columns.values()))
    return tuple(
        Column(name, cells, list(lines), grid.source, notation, grid.line_word)
        for name, cells in columns.items()
    )


def _picked(rows: Block, places: list[int | None], grid: Grid) -> Block:
    """The given columns of each row. Between spaces an empty cell leaves no trace, so shape counts."""
    if grid.separator == " " and None not in places and all(rows):
        first = min(filter(None, places))
        if places == list(range(first, first + len(rows))):
            aligned = _aligned([row[first : first + len(rows)] for row in rows], len(rows), grid, 1)
            if aligned:
                return aligned
    return [[row[p] if p is not None and p < len(row) else "" for p in places] for row in rows]


def _aligned(block: Block, size: int | None, grid: Grid, first_row: int) -> Block | None:
    square, widths = squared(block, size), list(map(len, block))
    if square and grid.separator == " " and 1 < len(set(widths)) < len(widths):
        short = widths.index(min(widths))
        problem = f"there are {widths[short]} distances, where other rows have {max(widths)}"
        raise grid.error(first_row + short, problem, "give every row as many, with inf for a missing road")
    return square


def _by_position(grid: Grid, labelled: bool | None, count: int | None) -> Square | None:
    for header, first in _edges(grid, labelled):
        body, lines = grid.rows[bool(header) :], grid.lines[bool(header) :]
        row_labels, column_labels = _column(body, 0) if first else [], header[first:]
        size = len(row_labels) or len(column_labels) or (count if count == len(body) + 1 else None)
        block = _aligned([row[first:] for row in body], size, grid, bool(header))
        if not block or len(column_labels) not in (0, len(block)) or is_text(block[0] + block[-1]):
            continue
        if labelled is None and not _is_convincing(grid, block, row_labels, column_labels):
            continue
        beside = {header[p] if header else str(p + 1): _column(body, p) for p in range(first)}
        # Names are more use than a count of the rows.
        labels = max(row_labels, column_labels, key=lambda cells: (is_text(cells), bool(cells))) or None
        if len(block) > len(body):
            lines = [*lines, lines[-1]] if any(block[0]) else [lines[0], *lines]
        return Square(grid=grid, block=block, lines=lines, labels=labels, others=_others(grid, beside, lines))
    return None


def _edges(grid: Grid, labelled: bool | None) -> Iterator[tuple[list[str], int]]:
    """Each way to frame the block: its header, if it has one, and the number of columns on its left."""
    top, header = grid.rows[0], _header_of(grid)
    places = range(min(_MOST_LABEL_COLUMNS, len(header)))
    left = max((place + 1 for place in places if is_text(_column(grid.rows[1:], place))), default=0)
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
    diagonal, small = has_diagonal(block), len(block) <= _SQUARE_BY_CHANCE
    numbered = [labels for labels in (rows, columns) if labels and not is_text(labels)]
    if len(block) < 3 or (small and not diagonal):
        return False
    if not all(counts(labels) or (diagonal and (rises(labels) or grid.named)) for labels in numbered):
        return False
    if rows and columns:
        where = {_loosely(name): place for place, name in enumerate(columns)}
        misplaced = any(where.get(_loosely(name), place) != place for place, name in enumerate(rows))
        return (diagonal or blocks.is_symmetric(block)) and (not misplaced or len(numbered) == 2)
    if not rows and not columns and counts(_column(grid.rows, 0)) and (small or not diagonal):
        raise _labels_or_distances(grid, "column")
    return True
