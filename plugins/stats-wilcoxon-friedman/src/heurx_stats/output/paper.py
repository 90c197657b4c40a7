"""The table of results that a paper prints, in LaTeX or Markdown."""

import math
from collections.abc import Callable, Iterator, Sequence

import attrs

from heurx.errors import InputError, suggest
from heurx_stats.analysis.by_instance import Entry, Row, rows_of
from heurx_stats.analysis.comparison import Comparison
from heurx_stats.analysis.verdict import adjustment_of
from heurx_stats.output.formats import in_latex, in_markdown

_ROWS_A_PAGE, _CHARACTERS_A_LINE = 35, 78
_MOST_ALGORITHMS, _MOST_DECIMALS = 30, 8


@attrs.frozen
class _Style:
    escape: Callable[[str], str]
    bold: str
    plus_minus: str
    minus: str
    mark: str


_STYLES = {
    "latex": _Style(in_latex, r"\textbf{{{}}}", r" $\pm$ ", "$-$", r"$^\dagger$"),
    "markdown": _Style(in_markdown, "**{}**", " ± ", "-", " †"),
}


def paper_table(comparison: Comparison, form: str = "latex", algorithms: Sequence[str] = ()) -> str:
    """For each instance the mean and deviation, the best in bold, marks from the tests, and a caption.

    `algorithms` are the columns: by default all, best first.
    """
    if form not in _STYLES:
        raise InputError(f"a table for a paper has no format {form!r}", suggest(form, _STYLES))
    style, names = _STYLES[form], list(algorithms or comparison.ranking)
    if not 2 <= len(names) <= _MOST_ALGORITHMS:
        problem = f"a table for a paper has 2 to {_MOST_ALGORITHMS} algorithms, not {len(names)}"
        raise InputError(problem, "choose some with --only")
    rows = list(rows_of(comparison, names))
    grid = [[style.escape(name) for name in ("Instance", *names)]]
    grid += [[style.escape(row.instance), *_cells(row, style)] for row in rows]
    footer = [["Mean rank", *_ranks(comparison, names, style)]] if len(rows) > 1 else []
    caption = " ".join(style.escape(sentence) for sentence in _caption(comparison, rows))
    caption = caption.replace("\N{DAGGER}", style.mark.strip()).replace(" ± ", style.plus_minus)
    lines = _latex(grid, footer, caption) if form == "latex" else _markdown(grid + footer, caption)
    return "\n".join(lines) + "\n"


def _cells(row: Row, style: _Style) -> Iterator[str]:
    form = _format(row.entries)
    for entry in row.entries:
        mean = format(entry.mean, form).replace("-", style.minus)
        spread = "" if entry.deviation is None else style.plus_minus + format(entry.deviation, form)
        yield (style.bold.format(mean) if entry.best else mean) + spread + style.mark * entry.worse


def _format(entries: Sequence[Entry]) -> str:
    """Two digits of the smallest deviation, and as many as tell the best mean from the others."""
    best = next(entry.mean for entry in entries if entry.best)
    sizes = [entry.deviation or 0 for entry in entries] + [
        10.01 * abs(e.mean - best) for e in entries if not e.best
    ]
    sizes += [abs(entry.mean) / 100 for entry in entries if entry.mean % 1]
    places = 1 - math.floor(math.log10(min(filter(None, sizes), default=10)))
    if all(entry.mean % 1 == 0 and not entry.deviation for entry in entries):
        places = 0
    is_extreme = places > _MOST_DECIMALS or max(abs(entry.mean) for entry in entries) >= 1e15
    return ".3e" if is_extreme else f"z.{max(0, places)}f"


def _ranks(comparison: Comparison, names: Sequence[str], style: _Style) -> Iterator[str]:
    first = comparison.summary[comparison.ranking[0]].mean_rank
    beaten = {
        name for pair in comparison.pairs if pair.better == comparison.ranking[0] for name in (pair.a, pair.b)
    }
    for name in names:
        rank = comparison.summary[name].mean_rank
        yield (
            style.bold.format(f"{rank:.2f}")
            if rank == first
            else f"{rank:.2f}" + style.mark * (name in beaten)
        )


def _caption(c: Comparison, rows: Sequence[Row]) -> Iterator[str]:
    fewest, most, level = int(c.scores.runs.min()), int(c.scores.runs.max()), f"{c.settings.alpha:g}"
    runs = f"{most}" if fewest == most else f"{fewest} to {most}"
    what = (
        f"Mean ± standard deviation of the objective over {runs} runs"
        if most > 1
        else "The objective of one run"
    )
    yield f"{what}; {'larger' if c.scores.maximize else 'smaller'} is better, and the best is in bold."
    if untestable := sum(not row.testable for row in rows):
        where = "the instances" if untestable == len(rows) else f"{untestable} of the instances"
        yield f"On {where}, too few runs differ for a test at the {level} level."
    if untestable < len(rows):
        yield (
            f"\N{DAGGER} marks a result worse than the best on that instance (two-sided Wilcoxon rank-sum "
            f"test at the {level} level, Holm-adjusted over the row's pairs)."
        )
    if len(rows) > 1:
        manner = ", ".join(filter(None, [c.settings.alternative, adjustment_of(c)]))
        yield (
            f"Ranks are among {len(c.ranking)} algorithms, by each instance's {c.settings.reduce}; "
            "\N{DAGGER} marks one worse than the first over all instances "
            f"({'Friedman test, then ' * bool(c.friedman)}"
            f"{c.post_hoc.title}, {manner}, at the {level} level)."
        )
    yield "The lack of a mark does not show equality."
    yield c.verdict[0]
    if c.left_out:
        yield f"{c.left_out:,} runs are left out, as they or their instances lack a feasible result."


def _markdown(grid: list[list[str]], caption: str) -> Iterator[str]:
    rule = ["---", *["---:"] * (len(grid[0]) - 1)]
    yield from (f"| {' | '.join(row)} |" for row in (grid[0], rule, *grid[1:]))
    yield from ("", f"Table: {caption}")


def _latex(grid: list[list[str]], footer: list[list[str]], caption: str) -> Iterator[str]:
    """It needs no package. A table that is too long or too wide for a page is cut into several."""
    header, *rows = grid
    pieces = [(columns, start) for columns in _fitting(grid) for start in range(0, len(rows), _ROWS_A_PAGE)]
    for place, (columns, start) in enumerate(pieces):
        parts = [[header], rows[start : start + _ROWS_A_PAGE], footer * (start + _ROWS_A_PAGE >= len(rows))]
        yield from (r"\begin{table}[tp]", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}")
        yield rf"\caption{{{'Continued from the previous table.' if place else caption}}}\smallskip"
        yield from (rf"\begin{{tabular}}{{l{'r' * len(columns)}}}", r"\hline")
        for part in filter(None, parts):
            yield from (" & ".join(row[column] for column in (0, *columns)) + r" \\" for row in part)
            yield r"\hline"
        # LaTeX holds only so many tables that wait for a page.
        yield from (r"\end{tabular}", r"\end{table}" + r"\clearpage" * (place % 10 == 9))


def _fitting(grid: list[list[str]]) -> Iterator[list[int]]:
    """The columns that fit across a page, beside the first."""
    markup = str.maketrans("", "", "\\{}$^")
    widths = [
        2 + max(len(cell.translate(markup).replace("textbf", "").replace("dagger", "")) for cell in column)
        for column in zip(*grid, strict=True)
    ]
    columns: list[int] = []
    for column in range(1, len(widths)):
        if columns and sum(widths[each] for each in (0, *columns, column)) > _CHARACTERS_A_LINE:
            yield columns
            columns = []
        columns.append(column)
    yield columns
