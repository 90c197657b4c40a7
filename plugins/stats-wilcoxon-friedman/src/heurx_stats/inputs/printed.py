"""Tables as papers print them: a header of two rows, and cells such as `410 ± 1.5`, `2.3%` or `410 (+)`."""

import re
from itertools import pairwise

import attrs

from heurx.errors import InputError
from heurx.files import Column, Grid, Table, is_number, stacked, table_in
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import is_among, listing
from heurx_stats.inputs.terms import is_measure

_EXPECTED = (*usual.INSTANCE, *usual.ALGORITHM, *usual.OBJECTIVE, *usual.SEED, *usual.REFERENCE)
_MOST_ROWS_ABOVE = 30
_NUMBER = r"[-+\u2212]?[\d.,]*\d(?:[ \u00a0\u202f]\d{3}[\d.,]*)*(?:[eE][-+]?\d+)?"
_FIGURE = re.compile(
    rf"\$?({_NUMBER}) ?(\\?%)? ?"
    rf"(?:(?:±|\+/?-|\\pm) ?{_NUMBER} ?\\?%?)?\$? ?"
    r"(?:\([^()]{1,40}\)|\[[^][]{1,40}\])? ?"
    r"(?:[*†‡]{1,3}|[-+=~\u2248\u2212\u2191\u2193])?"
)
_DECORATION = re.compile(r"[±%(\[*†‡$=~\u2248\u2191\u2193]|\d ?[-+\u2212]")


class Percentages(Column):
    """A column whose cells had a percent sign."""


def result_table(grid: Grid, notes: list[str]) -> Table:
    """The table with one row of headings, and in each cell of results only its first number."""
    grid = _with_one_header(grid)
    table = table_in(grid, True, _EXPECTED)
    plain = {c: _figures(c) for c in table.columns if _is_decorated(c, is_first=c is table.columns[0])}
    if plain:
        first = next(iter(plain))
        example = next(
            (cell for cell, bare in zip(first.cells, plain[first].cells, strict=True) if cell != bare), ""
        )
        notes.append(f"Of a cell such as {example!r}, the first number is compared.")
        columns = [plain.get(column, column) for column in table.columns]
        notation = grid.notation([column.cells for column in columns])
        table = attrs.evolve(table, columns=tuple(attrs.evolve(c, notation=notation) for c in columns))
    _require_header(table, grid)
    return table


def _is_decorated(column: Column, is_first: bool) -> bool:
    if is_among(column.name, (*usual.INSTANCE, *usual.ALGORITHM)):
        return False
    sample = [cell for cell in column.cells[:1000] if cell]
    if 2 * sum(_FIGURE.fullmatch(cell) is not None for cell in sample) <= len(sample):
        return False
    text = "\n".join(column.cells)
    return "±" in text if is_first else _DECORATION.search(text) is not None


def _figures(column: Column) -> Column:
    matches = list(map(_FIGURE.fullmatch, column.cells))
    cells = [match[1] if match else cell for match, cell in zip(matches, column.cells, strict=True)]
    kind = Percentages if any(match and match[2] for match in matches) else Column
    return kind(column.name, cells, column.lines, column.source, column.notation, column.line_word)


def _require_header(table: Table, grid: Grid) -> None:
    """Algorithms may be called by numbers, if the corner shows that this row is no instance."""
    names = [column.name for column in table.columns if column.is_numeric]
    corner = grid.rows[grid.lines.index(table.columns[0].lines[0]) - 1][0].strip()
    is_header = grid.named or not corner or table.find(*usual.INSTANCE)
    if names and all(map(_FIGURE.fullmatch, names)) and not is_header:
        raise InputError(
            f"{table.source} seems to have no header: it starts with {listing(table.names)}",
            "add a row that names the columns, with 'instance' above the instances",
        )


def _with_one_header(grid: Grid) -> Grid:
    """Two rows of headings become one, as in `sa / mean`. pandas adds a third, which names the instances."""
    if len(grid.rows) < 3:
        return grid
    figures = _figures_in(grid.rows[-1 - (len(grid.rows) - 2) // 3])
    top = grid.rows[:_MOST_ROWS_ABOVE]
    first = next((p for p, row in enumerate(top) if 2 * len(_figures_in(row)) > len(figures)), 0)
    width = max(map(len, top))
    rows = [list(map(_heading, row)) + [""] * (width - len(row)) for row in top[:first]]
    figures = [place for place in figures if place < width]
    corner = rows.pop() if len(rows) > 2 and not any(rows[-1][place] for place in figures) else [""] * width
    if len(rows) < 2 or not _are_two_levels(*([row[p] for p in figures] for row in rows[-2:])):
        return grid
    upper, lower = _unmangled(rows[-2]), rows[-1]
    spread = _spread(upper, lower, figures)
    header = [
        corner[p] or (stacked(dict.fromkeys([spread[p], lower[p]])) if p in spread else lower[p] or upper[p])
        for p in range(width)
    ]
    return attrs.evolve(grid, rows=[header, *grid.rows[first:]], lines=grid.lines[first - 1 :], named=True)


def _heading(cell: str) -> str:
    return "" if cell == "nan" else stacked([cell.strip()])


def _figures_in(row: list[str]) -> list[int]:
    return [p for p, cell in enumerate(map(str.strip, row)) if is_number(cell) or _FIGURE.fullmatch(cell)]


def _are_two_levels(upper: list[str], lower: list[str]) -> bool:
    filled = [[cell for cell in row if cell] for row in (upper, lower)]
    if min(map(len, filled)) < 2:
        return False
    says_measures = any(2 * sum(map(is_measure, row)) > len(row) for row in filled)
    return says_measures or all(len(set(row) - {""}) < len(row) for row in (upper, filled[1]))


def _unmangled(row: list[str]) -> list[str]:
    """pandas turns a repeated `sa` into `sa.1`."""
    bare = [re.sub(r"(?<=\D)\.\d+$", "", cell) for cell in row]
    return [short if short in row else cell for short, cell in zip(bare, row, strict=True)]


def _spread(upper: list[str], lower: list[str], figures: list[int]) -> dict[int, str]:
    """The upper heading of each column of results. A merged one stands first, or anywhere in its group."""
    places = [place for place in range(min(figures), len(lower)) if lower[place]]
    labels = [lower[place] for place in places]
    repeated = next((label for label in labels if labels.count(label) > 1), None)
    starts = [index for index, label in enumerate(labels) if label == repeated]
    spread: dict[int, str] = {}
    for start, end in pairwise([*starts, len(places)]):
        if len(names := {upper[place] for place in places[start:end]} - {""}) == 1:
            spread |= dict.fromkeys(places[start:end], names.pop())
    name = ""
    for place in places:
        name = spread.setdefault(place, upper[place] or name)
    return spread
