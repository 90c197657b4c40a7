"""Runs that gave no usable result."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Block, Table, Text
from heurx_report.wording import label, number
from heurx_stats import listing
from heurx_study import RunRecord


def blocks(e: Experiment) -> Iterator[Block]:
    alike: dict[tuple[str, str, str], list[RunRecord]] = defaultdict(list)
    for runs in e.runs, e.tuning:
        for run in (runs.records[row] for row in np.flatnonzero(~runs.usable).tolist()):
            outcome = "infeasible" if run.status == "done" else run.status
            alike[run.variant, outcome + " in tuning" * (runs is e.tuning), run.error or ""].append(run)
    if not alike:
        yield Text("No run failed, and every result is feasible.")
        return
    rows = [
        [
            variant,
            outcome,
            label(" ".join(error.split()), 600),
            listing(dict.fromkeys(run.instance for run in runs), 4),
            listing((str(run.id) for run in runs), 4),
            number(len(runs)),
        ]
        for (variant, outcome, error), runs in sorted(alike.items(), key=lambda item: -len(item[1]))
    ]
    header = ["Algorithm", "Outcome", "Error", "Instances", "Run numbers", "Runs"]
    yield Table("Failed and infeasible runs", header, rows, words=5)
