"""Tables that are given column by column."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Table

Column = tuple[Any, Callable[[Any], str]]
"""A value for each variant, and how to write one."""


def by_variant(e: Experiment, title: str, columns: Mapping[str, Column], notes: Sequence[str] = ()) -> Table:
    """A row for each variant, best first."""
    rows = [[e.runs.names[v], *(write(values[v]) for values, write in columns.values())] for v in e.order]
    return Table(title, ["Algorithm", *columns], rows, notes)
