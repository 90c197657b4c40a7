"""The one way in for tables: text, workbooks and data in memory."""

import os
from collections.abc import Collection
from operator import itemgetter

from heurx.collector import collector_paused
from heurx.errors import InputError
from heurx.files.delimited import split_text
from heurx.files.frames import split_data
from heurx.files.grid import Grid, check_size
from heurx.files.layout import SAMPLE_ROWS, ends_in_totals, locate, usual_length
from heurx.files.numerals import Notation
from heurx.files.reading import decode, read_bytes
from heurx.files.sheets import WORKBOOK_MAGIC, split_workbook
from heurx.files.table import Column, Table, shown


def read_table(
    source: object,
    *,
    header: bool | None = None,
    expect: Collection[str] = (),
    sheet: str | None = None,
    name: str = "the data",
) -> Table:
    """Read a delimited file or a workbook by its path, or a data frame, a mapping of columns, or rows.

    `header` says whether there is one; None finds out. `expect` lists names that the header is likely to
    hold, which settle doubtful cases. `sheet` chooses among a workbook's sheets.
    Errors call data in memory `name`.
    """
    with collector_paused():
        return table_in(read_grid(source, sheet=sheet, name=name), header, expect)


def parse_table(text: str, source: str, *, header: bool | None = None, expect: Collection[str] = ()) -> Table:
    """As `read_table`, for text that `read_text` has already given. Errors call it `source`."""
    with collector_paused():
        return table_in(split_text(text, source), header, expect)


def read_grid(source: object, *, sheet: str | None = None, name: str = "the data") -> Grid:
    """The rows of cells of anything that `read_table` takes, for layouts that have no single header."""
    if isinstance(source, Grid):
        return source
    with collector_paused():
        if isinstance(source, str | os.PathLike):
            content, name = read_bytes(source), str(source)
            if content.startswith(WORKBOOK_MAGIC):
                return split_workbook(content, name, sheet)
            return split_text(decode(content, name), name)
        try:
            return split_data(source, name)
        except TypeError:
            fix = "give a path, a data frame, a mapping of names to columns, or a list of rows"
            raise InputError(f"cannot read a table from this {type(source).__name__}", fix) from None


def table_in(grid: Grid, header: bool | None = None, expect: Collection[str] = ()) -> Table:
    if not grid.rows:
        raise InputError(f"{grid.source} is empty", "give a table with at least one row")
    return _assemble(grid, 0, True) if grid.named else _assemble(grid, *locate(grid, header, expect))


def _assemble(grid: Grid, start: int, has_header: bool) -> Table:
    first = start + has_header
    rows, lines = grid.rows[first:], grid.lines[first:]
    if not rows:
        raise grid.error(start, "there are no rows below the header", "add the data")
    width = len(grid.rows[start]) if has_header else usual_length(rows[:SAMPLE_ROWS])
    check_size(grid.source, width * len(rows))
    if set(map(len, rows)) != {width}:
        _even_out(grid, first, width)
    names = [name.strip() for name in grid.rows[start]] if has_header else [""] * width
    cells = [list(map(str.strip, map(itemgetter(index), rows))) for index in range(width)]
    kept = [index for index in range(width) if names[index] or any(cells[index])]
    notation = grid.notation(cells)
    if ends_in_totals(cells, notation):
        for column in cells:
            column.pop()
        lines.pop()
    columns = tuple(
        Column(names[index] or str(place), cells[index], lines, grid.source, notation, grid.line_word)
        for place, index in enumerate(kept, 1)
    )
    return Table(grid.source, columns, has_header, tuple(_note(grid, row, notation) for row in range(start)))


def _even_out(grid: Grid, first: int, width: int) -> None:
    """Spreadsheets drop or add empty cells at the end of a row; any other difference is an error."""
    for index, row in enumerate(grid.rows[first:], first):
        if "".join(row[width:]).strip() or (len(row) < width and grid.separator == " "):
            raise grid.error(
                index,
                f"there are {len(row)} cells where the table has {width} columns: {shown(' | '.join(row))}",
                "give each column a name and each row as many cells, and quote cells that hold the separator",
            )
        row += [""] * (width - len(row))


def _note(grid: Grid, row: int, notation: Notation) -> Column:
    """A row above the table, turned on its side: its first cell names the others."""
    name, *cells = (cell.strip() for cell in grid.rows[row] if cell.strip())
    return Column(name, cells, [grid.lines[row]] * max(len(cells), 1), grid.source, notation, grid.line_word)
