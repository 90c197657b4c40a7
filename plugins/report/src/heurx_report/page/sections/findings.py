"""What the study itself concluded, such as how it chose parameters, or a protocol's answers."""

from collections.abc import Iterator
from functools import partial

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.trace import trace_of
from heurx_report.figures.trajectory import curves_figure
from heurx_report.page.blocks import Block, Picture, Table, Text


def blocks(e: Experiment) -> Iterator[Block]:
    if e.study.launch.kind != "study" and e.study.findings:
        basis = (
            "Gaps here are to the best value known. In the other sections they may be to a bound, and larger."
        )
        yield Text(basis, "note")
    for position, finding in enumerate(e.study.findings, 1):
        yield Text(finding.title, "heading")
        yield from map(Text, finding.sentences)
        if finding.rows:
            yield Table("In figures", finding.header, finding.rows)
        if finding.curves:
            traces = [trace_of(e.study.trace(run)) for run in finding.curves.values()]
            draw = partial(curves_figure, list(finding.curves), traces)
            yield Picture(f"finding-{position}", "Cost against iteration", "A line is one run.", draw)
