"""Cells from workbooks, whose numbers need no guessing."""

import io
import re
import zipfile
import zlib
from xml.etree import ElementTree

from heurx.errors import InputError, suggest
from heurx.files.frames import grid_of
from heurx.files.grid import Grid, check_size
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
# A formula that gives empty text is marked t="str".
_UNCOMPUTED = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>/]*>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<>]*</(?:\w+:)?f>)?\s*'
    rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)
_FILLED_ROW = re.compile(rb'<(?:\w+:)?c r="[A-Z]+(\d{1,12})"[^<>/]*>')


def split_workbook(content: bytes, source: str, sheet: str | None) -> Grid:
    """The named sheet, or the only visible one that holds anything."""
    import python_calamine as calamine

    try:
        uncomputed = _check_archive(content, source) if content.startswith(b"PK") else {}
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
    if not filled:
        return grid_of(source, [], first_line=1)
    if uncomputed and (cell := uncomputed.get(_member_of(content, filled[0].name))):
        raise InputError(
            f"{source}, cell {cell}: the formula has no stored value, as when a program wrote the workbook",
            "open the workbook in a spreadsheet and save it, or write the values in place of the formulas",
        )
    rows = filled[0].to_python(skip_empty_area=False, preserve_errors=True)
    cells = ([c.value if isinstance(c, calamine.CellError) else c for c in row] for row in rows)
    return grid_of(source, cells, first_line=1)


def _member_of(content: bytes, sheet: str) -> str:
    """The name of a sheet's part in an xlsx archive, without its folder."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        book, links = (
            ElementTree.fromstring(archive.read(name))
            for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    return next(entry.get("Target", "") for entry in links if entry.get("Id") == link).rpartition("/")[2]


def _check_archive(content: bytes, source: str) -> dict[str, str]:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would exhaust the memory.

    Returns, for each part that has one, the first formula without a value, which would read as empty.
    """
    uncomputed = {}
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
            if formula := _UNCOMPUTED.search(xml):
                uncomputed[member.filename.rpartition("/")[2]] = formula[1].decode()
    return uncomputed
