"""Splits text into cells: a Markdown table, or at the separator that gives the most regular table."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from heurx.errors import InputError
from heurx.files.grid import Grid, check_size
from heurx.files.layout import usual_length
from heurx.files.numerals import is_number

# The likelier a character is to occur inside a cell, the later it comes.
_SEPARATORS = "\t;|, "
_SAMPLE_LINES = 100
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^(?=[-|:+ \t]++$)(?=.*\|)(?=.*--|.*:-|\|-\|).*", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MARKDOWN_SEARCHED = 1 << 20
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"^(`|\*|__?)(.+)\1$")
_NESTED_LIST, _END_OF_LIST = re.compile(r"\s*\[\s*\["), re.compile(r"\][\],\s]*")
_TWO_NUMBERS = re.compile(r"\d +[-+.]?\d")
_FILLED_LINE = re.compile(r"^(?!# ).*\S.*", re.MULTILINE)


def split_text(text: str, source: str) -> Grid:
    text = _FENCE.sub("", text) if "```" in text[:_MARKDOWN_SEARCHED] else text
    if rules := list(_MARKDOWN_RULE.finditer(text, 0, _MARKDOWN_SEARCHED)):
        return _split_markdown(text, source, rules)
    if _NESTED_LIST.match(text):
        text = _END_OF_LIST.sub(lambda end: "\n" * max(1, end[0].count("\n")), text.replace("[", ""))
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
                if separator == " " and row[0] == "#" and len(row) > 1:
                    row[:2] = [f"# {row[1]}"]
                rows.append(row)
                lines.append(line)
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        problem = f"{source}, line {line}: a quotation mark is out of place, or a cell is too long ({error})"
        raise InputError(
            problem, 'put quotes around the whole cell, and double those inside it ("")'
        ) from None
    return Grid(source, rows, lines, separator)


def _split_markdown(text: str, source: str, rules: list[re.Match[str]]) -> Grid:
    """The table around the rule of dashes, without the prose about it, or the marks of bold type and code."""
    check_size(source, text.count("|"))
    lines = text.split("\n")
    ruled = [text.count("\n", 0, rule.start()) for rule in rules[:_SAMPLE_LINES]]
    first = max(ruled[0] - 1, 0)
    end = next(
        (n for n in range(ruled[0], len(lines)) if lines[n].strip() and "|" not in lines[n]), len(lines)
    )
    if later := [n for n in ruled[1:] if n > end or not lines[n - 2].strip()]:
        problem = f"{source} holds several tables, as on the lines {ruled[0]} and {later[0]}"
        raise InputError(problem, "save the one that is meant in a file by itself")
    rows = {}
    for number in range(first, end):
        cells = _BAR.split(lines[number].strip().removeprefix("|").removesuffix("|"))
        if "".join(cells).strip() and not _MARKDOWN_RULE.match(lines[number]):
            rows[number + 1] = [
                _EMPHASIS.sub(r"\2", c.strip().replace("**", "")).replace("\\|", "|") for c in cells
            ]
    return Grid(source, list(rows.values()), list(rows), "|")


def _reader(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    # A StringIO would take four bytes for each character.
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    sample = "\n".join(line[0] for line in islice(_FILLED_LINE.finditer(text), _SAMPLE_LINES))[: 2**20]
    separator, best = ",", _Split()
    for candidate in _SEPARATORS:
        split = _split(sample, candidate)
        # Between tabs, a space is more likely part of a name such as `Stop 7`, unless it parts two numbers.
        if (separator, candidate, split.rows) == ("\t", " ", best.rows) and not _TWO_NUMBERS.search(sample):
            continue
        if split.rows > 2 * best.rows or (split.rows >= best.rows and split.quality > best.quality):
            separator, best = candidate, split
    return separator


class _Split(NamedTuple):
    """How many rows have the commonest width above one; then their numbers per row, and if that is all."""

    rows: int = 0
    quality: tuple[float, bool] = (0, False)


def _split(sample: str, separator: str) -> _Split:
    try:
        rows = [row for row in _reader(sample, separator, strict=False) if len(row) > 1]
    except csv.Error:
        return _Split()
    if not rows:
        return _Split()
    width = usual_length(rows)
    steps = {len(below) - len(row) for row, below in pairwise(rows[1:])}
    is_triangle = len(rows) > 3 and steps in ({1}, {-1})
    regular = rows if is_triangle else [row for row in rows if len(row) == width]
    body = regular[len(regular) // 2 :]
    numbers = sum(is_number(cell.strip()) for row in body for cell in row) / len(body)
    return _Split(len(regular), (numbers, numbers == width))
