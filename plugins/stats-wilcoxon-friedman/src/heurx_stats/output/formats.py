"""Writes a comparison for the terminal, or as JSON, Markdown or LaTeX. Names stay text in each."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

import attrs
from rich.cells import cell_len

from heurx.cli.output import printable
from heurx.errors import InputError, suggest
from heurx_stats.analysis.comparison import Comparison
from heurx_stats.output.result_tables import tables
from heurx_stats.output.text_table import TextTable
from heurx_stats.output.working import working

_WIDTH = 100
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#@{}^]|:(?=\S)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
    }
)
_LATEX_ROWS_A_PAGE = 40


def render(comparison: Comparison, form: str = "text", *, explain: bool = False) -> str:
    """The verdict and the tables as `text`, `json`, `markdown` or `latex`; `explain` adds the working."""
    steps = working(comparison) if explain else []
    if form == "json":
        extra = {"working": [attrs.asdict(table) for table in steps]} if explain else {}
        return json.dumps(comparison.to_dict() | extra, indent=2, allow_nan=False) + "\n"
    if form not in _WRITERS:
        raise InputError(f"there is no format {form!r}", suggest(form, [*_WRITERS, "json"]))
    sentences = [*comparison.verdict, comparison.reading, *(f"Note: {note}" for note in comparison.notes)]
    return "\n".join(_WRITERS[form](sentences, [*tables(comparison), *steps])) + "\n"


def _grid(table: TextTable, escape: Callable[[str], str]) -> list[list[str]]:
    """The header and the rows, escaped and padded: names to the left, figures to the right."""
    rows = [[escape(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(3, *map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        row[:] = [row[0] + pads[0], *map(str.__add__, pads[1:], row[1:])]
    return rows


def _text(sentences: Sequence[str], all_tables: Sequence[TextTable]) -> Iterator[str]:
    def wrapped(line: str) -> str:
        return textwrap.fill(
            printable(line), _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )

    yield from map(wrapped, sentences)
    for table in all_tables:
        header, *rows = ("  ".join(row) for row in _grid(table, printable))
        yield from ("", printable(table.title), header, "-" * cell_len(header), *rows)
        yield from map(wrapped, table.notes)


def in_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def _markdown(sentences: Sequence[str], all_tables: Sequence[TextTable]) -> Iterator[str]:
    def items(lines: Sequence[str]) -> list[str]:
        return ["", *("- " + _LIST_MARK.sub(r"\1\\\2", in_markdown(line)) for line in lines)] if lines else []

    yield from ("## Verdict", *items(sentences))
    for table in all_tables:
        header, *rows = _grid(table, in_markdown)
        rule = ["-" * cell_len(header[0]), *("-" * (cell_len(cell) - 1) + ":" for cell in header[1:])]
        yield from ("", f"## {in_markdown(table.title)}", "")
        yield from (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        yield from items(table.notes)


def in_latex(text: str) -> str:
    # Empty groups keep TeX from joining hyphens or quotes into one glyph.
    return re.sub(r"([-',])(?=\1)", r"\1{}", printable(text).translate(_LATEX))


def _latex(sentences: Sequence[str], all_tables: Sequence[TextTable]) -> Iterator[str]:
    """A fragment that needs no package. A long table is cut into pieces that fit a page."""
    yield from (r"\subsection*{Verdict}", *map(in_latex, sentences))
    for table in all_tables:
        header, *rows = (" & ".join(row) + r" \\" for row in _grid(table, in_latex))
        yield from ("", rf"\subsection*{{{in_latex(table.title)}}}")
        for start in range(0, len(rows), _LATEX_ROWS_A_PAGE):
            yield r"\noindent{\footnotesize\setlength{\tabcolsep}{3pt}%"
            yield rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}"
            yield from (r"\hline", header, r"\hline", *rows[start : start + _LATEX_ROWS_A_PAGE], r"\hline")
            yield r"\end{tabular}}\par\smallskip"
        yield from (rf"\noindent {in_latex(note)}\par" for note in table.notes)


_WRITERS = {"text": _text, "markdown": _markdown, "latex": _latex}
