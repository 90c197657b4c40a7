"""Splits text into cells, at the separator that gives the most regular table of numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from heurx.errors import InputError
from heurx.files.grid import Grid, check_size
from heurx.files.numerals import is_number

# The likelier a character is to occur inside a cell, the later it comes.
_SEPARATORS = "\t;|, "
_SAMPLE_LINES = 100
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_FILLED_LINE = re.compile(r"^(?!# ).*\S.*", re.MULTILINE)


def split_text(text: str, source: str) -> Grid:
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() - 1 :]
    else:
        separator = _separator(text)
    separators = text.count(separator) if separator != " " else len(text) // 8
    check_size(source, separators + text.count("\n"))
    rows, lines, line = [], [], 1
    reader = _reader(text, separator, strict=True)
    try:
        for row in reader:
            if "".join(row).strip():
                rows.append(row)
                lines.append(line)
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        problem = f"{source}, line {line}: a quotation mark is out of place, or a cell is too long ({error})"
        raise InputError(
            problem, 'put quotes around the whole cell, and double those inside it ("")'
        ) from None
    usual = "," if separator == ";" else "."
    return Grid(source, rows, lines, usual_decimal=usual, may_omit_cells=separator != " ")


def _reader(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    sample = "\n".join(line[0] for line in islice(_FILLED_LINE.finditer(text), _SAMPLE_LINES))[: 2**20]
    best, best_rows, best_numbers = ",", 0, 0
    for separator in _SEPARATORS:
        rows, numbers = _regularity(sample, separator)
        if rows > 2 * best_rows or (rows >= best_rows and numbers > best_numbers):
            best, best_rows, best_numbers = separator, rows, numbers
    return best


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows split into the commonest width above one, and how many numbers those rows hold."""
    try:
        rows = [row for row in _reader(sample, separator, strict=False) if len(row) > 1]
    except csv.Error:
        return 0, 0
    if not rows:
        return 0, 0
    width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
    return count, sum(is_number(cell.strip()) for row in rows if len(row) == width for cell in row)
