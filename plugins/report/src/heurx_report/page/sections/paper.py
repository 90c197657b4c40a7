"""The table of results, ready for a paper."""

from collections.abc import Iterator

from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Block, Code, Text
from heurx_stats import paper_table

_MOST_INSTANCES = 200


def blocks(e: Experiment) -> Iterator[Block]:
    if (comparison := e.judgement.comparison) is None:
        return
    if len(comparison.scores.instances) > _MOST_INSTANCES:
        yield Text("With so many instances, the table is left to `heurx compare --paper`.", "note")
        return
    names = [e.runs.names[variant] for variant in e.shown]
    for title, form, file in ("Markdown", "markdown", "table.md"), ("LaTeX", "latex", "table.tex"):
        yield Code(title, paper_table(comparison, form, names), file)
