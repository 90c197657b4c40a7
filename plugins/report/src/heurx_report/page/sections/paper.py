"""The table of results, ready for a paper."""

import math
from collections.abc import Iterator

from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Block, Code, Text
from heurx_stats import paper_table

_MOST_TESTS = 2000


def blocks(e: Experiment) -> Iterator[Block]:
    if (comparison := e.judgement.comparison) is None:
        return
    if len(comparison.scores.instances) * math.comb(len(e.shown), 2) > _MOST_TESTS:
        yield Text("So large a table is left to `heurx compare --paper`.", "note")
        return
    names = [e.runs.names[variant] for variant in e.shown]
    for title, form, file in ("Markdown", "markdown", "table.md"), ("LaTeX", "latex", "table.tex"):
        yield Code(title, paper_table(comparison, form, names), file)
