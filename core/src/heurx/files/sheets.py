"""Cells from workbooks, data frames and other tables in memory, whose numbers need no guessing."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError, suggest
from heurx.files.grid import Grid, check_size
from heurx.files.headings import stacked
from heurx.files.reading import MAX_BYTES, too_large

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGED_ARCHIVE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
    OverflowError,
)
_FILLED_COLUMN = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,9})\d+"[^<>/]*>')
_FILLED_ROW = re.compile(rb'<(?:\w+:)?c r="[A-Z]+(\d{1,12})"[^<>/]*>')


def split_workbook(content: bytes, source: str, sheet: str | None) -> Grid:
    """The named sheet, or the only visible one that holds anything."""
    import python_calamine as calamine

    try:
        if content.startswith(b"PK"):
            _check_archive(content, source)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in ([sheet] if sheet else visible)
        ]
        filled = [candidate for candidate in sheets if candidate.height]
    except calamine.WorksheetNotFound:
        raise InputError(f"{source} has no sheet {sheet!r}", suggest(sheet or "", book.sheet_names)) from None
    except (calamine.CalamineError, *_DAMAGED_ARCHIVE) as error:
        raise InputError(f"cannot read {source} as a workbook: {error}", "save it as xlsx or CSV") from None
    if len(filled) > 1:
        names = ", ".join(repr(candidate.name) for candidate in filled)
        raise InputError(
            f"{source} has several sheets: {names}", "save the one with the table by itself, or choose it"
        )
    rows = filled[0].to_python(skip_empty_area=False) if filled else []
    return _grid(source, rows, first_line=1)


def _check_archive(content: bytes, source: str) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise too_large(source)
        for member in archive.infolist():
            if member.header_offset < 0:
                raise zipfile.BadZipFile("its directory is damaged")
            xml = archive.read(member)
            letters = max(_FILLED_COLUMN.findall(xml), key=lambda name: (len(name), name), default=b"")
            width = sum(26**place * (letter - ord("@")) for place, letter in enumerate(reversed(letters)))
            check_size(source, width * max(map(int, _FILLED_ROW.findall(xml)), default=0))


def split_data(data: Any, source: str) -> Grid:
    """The cells of a frame, a mapping of columns, records or rows."""
    data = data.to_pydict() if hasattr(data, "to_pydict") else data
    if hasattr(data, "reset_index") and hasattr(data, "columns"):
        names, columns = list(data.columns), [column.tolist() for _, column in data.items()]
        if any(data.index.names) or data.index.dtype.kind not in "iu":
            levels = range(data.index.nlevels)
            names = [*("index" if name is None else name for name in data.index.names), *names]
            columns = [*(data.index.get_level_values(level).tolist() for level in levels), *columns]
    elif hasattr(data, "columns"):
        names, columns = list(data.columns), [list(data[name]) for name in data.columns]
    elif isinstance(data, Mapping) and data and all(isinstance(inner, Mapping) for inner in data.values()):
        keys = list(dict.fromkeys(key for inner in data.values() for key in inner))
        keys = list(data) if set(keys) == set(data) else keys
        names, columns = list(data), [[inner.get(key) for key in keys] for inner in data.values()]
        if keys == names or keys != list(range(len(keys))):
            names, columns = ["", *names], [keys, *columns]
    elif isinstance(data, Mapping):
        names, columns = list(data), [list(column) for column in data.values()]
    else:
        rows = list(data)
        if rows and isinstance(rows[0], str | bytes):
            raise TypeError(data)
        if not rows or not isinstance(rows[0], Mapping):
            return _grid(source, rows, first_line=1)
        names = list(dict.fromkeys(name for row in rows for name in row))
        columns = [[row.get(name) for row in rows] for name in names]
    if len(lengths := set(map(len, columns))) > 1:
        raise InputError(f"the columns of {source} have the lengths {sorted(lengths)}", "make them equal")
    grid = _grid(source, [list(map(_heading, names)), *zip(*columns, strict=True)], first_line=0)
    return attrs.evolve(grid, named=True)


def matrix_in_frame(data: Any) -> tuple[list[str], NDArray[np.float64]] | None:
    """The labels and numbers of a frame whose index is its columns, without a costly detour through text."""
    if not (hasattr(data, "reset_index") and hasattr(data, "columns")):
        return None
    rows, columns = list(map(_text, data.index)), {_text(name): p for p, name in enumerate(data.columns)}
    same = len(rows) == len(data.columns) == len(columns) and columns.keys() == set(rows)
    if not rows or not same or any(dtype.kind not in "iuf" for dtype in data.dtypes):
        return None
    return rows, np.ascontiguousarray(
        data.to_numpy(float, na_value=np.nan)[:, [columns[row] for row in rows]]
    )


def _heading(name: object) -> str:
    """A frame holds a heading of several rows as a tuple."""
    return stacked(map(_text, name)) if isinstance(name, tuple) else _text(name)


def _grid(source: str, rows: Iterable[Iterable[object]], first_line: int) -> Grid:
    kept, lines, cells = [], [], 0
    for line, row in enumerate(rows, first_line):
        texts = list(map(_text, row))
        check_size(source, cells := cells + len(texts))
        if "".join(texts).strip():
            kept.append(texts)
            lines.append(line)
    return Grid(source, kept, lines)


def _text(value: object) -> str:
    # Workbooks hold every number as a float, but an id or a class of 3 must not become "3.0".
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)
