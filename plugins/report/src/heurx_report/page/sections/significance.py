"""The statistical tests, in the words and tables of heurx_stats."""

from collections.abc import Iterator
from functools import partial

from heurx_report.analysis.experiment import Experiment
from heurx_report.figures.ranks import ranks_figure
from heurx_report.page.blocks import Block, Picture, Points, Table, Text
from heurx_stats import tables


def blocks(e: Experiment) -> Iterator[Block]:
    if (comparison := e.judgement.comparison) is None:
        return
    caption = (
        "The bars and the marks are the decisions of the tests below. Algorithms that are not separated "
        "have not been shown to be equal."
    )
    coloured = [e.runs.names[variant] for variant in e.shown]
    draw = partial(ranks_figure, comparison, coloured)
    yield Picture("ranks", "Ranks", caption, draw, partial(draw, narrow=True))
    yield Points("What the tests say", comparison.verdict[1:])
    yield from (Text(note, "note") for note in comparison.notes)
    yield from (Table(table.title, table.header, table.rows, table.notes) for table in tables(comparison))
