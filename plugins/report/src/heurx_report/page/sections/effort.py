"""What the results cost."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.growth import Growth, growths
from heurx_report.analysis.runs import quotient
from heurx_report.figures.effort import growth_figure, phases_figure
from heurx_report.page.blocks import Block, Picture, Table, Text
from heurx_report.page.tables import Column, by_variant
from heurx_report.wording import duration, number, percent

_PHASES = {"loading": "seconds_load", "construction": "seconds_construct", "search": "seconds_search"}
_TIMES = {"Total time": "seconds", "Time to best": "seconds_to_best"}


def blocks(e: Experiment) -> Iterator[Block]:
    yield _effort(e)
    yield from _phases(e)
    if len({instance.size for instance in e.runs.instances}) > 1:
        yield from _growth(e)
    else:
        yield Text("All instances have one size, so nothing shows how time grows with size.", "note")


def _effort(e: Experiment) -> Table:
    runs = e.runs
    near = quotient(runs.column("seconds_to_near_best"), runs.column("seconds_to_best"))
    columns: dict[str, Column] = {
        **{title: (runs.mean_by_variant(runs.column(field)), duration) for title, field in _TIMES.items()},
        "r0.05": (runs.mean_by_variant(np.where(runs.usable, near, np.nan)), number),
        "Iterations": (runs.mean_by_variant(runs.column("iterations")), number),
        "Evaluations": (runs.mean_by_variant(runs.column("evaluations")), number),
        "Stopped by": (
            [[runs.records[row].stop_reason for row in rows] for rows in runs.rows_by_variant],
            _shares,
        ),
    }
    note = (
        "Time to best includes loading and construction. r0.05 is the time that a run takes to come "
        "within 5% of its best, over its time to best: if it is small, most of the time buys the last 5%."
    )
    return by_variant(e, "Mean effort of a run", columns, [note])


def _shares(reasons: list[str | None]) -> str:
    counts = Counter(reason or "failure" for reason in reasons).most_common()
    return ", ".join(
        f"{name} {percent(n / len(reasons))}" if n < len(reasons) else name for name, n in counts
    )


def _phases(e: Experiment) -> Iterator[Block]:
    runs = e.runs
    phases = {phase: runs.mean_by_variant(runs.column(field)) for phase, field in _PHASES.items()}
    phases["checking"] = np.maximum(0, runs.mean_by_variant(runs.column("seconds")) - sum(phases.values()))
    searches = {
        v: name for v, name in zip(e.shown, e.shown_names, strict=True) if runs.variants[v].origin == "heurx"
    }
    if not searches:
        return
    to_best = runs.mean_by_variant(runs.column("seconds_to_best"))[list(searches)]
    shown = {phase: seconds[list(searches)] for phase, seconds in phases.items()}
    caption = "Checking is the recomputation of the result after the search."
    yield Picture(
        "phases", "Time per phase", caption, lambda: phases_figure(list(searches.values()), shown, to_best)
    )
    columns: dict[str, Column] = {
        phase.capitalize(): (seconds, duration) for phase, seconds in phases.items()
    }
    columns["Compilation, all runs together"] = (
        runs.totals(runs.column("seconds_compile")).sum(axis=0),
        duration,
    )
    yield by_variant(
        e, "Mean time per phase", columns, ["Compilation is paid once, and is part of no other time."]
    )


def _growth(e: Experiment) -> Iterator[Block]:
    times = {title: growths(e.runs, field) for title, field in _TIMES.items()}
    shown = {title: [each[variant] for variant in e.shown] for title, each in times.items()}
    caption = (
        "A dot is the mean on one instance, and a line the fitted power law. Under a fixed budget, "
        "total time shows the budget more than the algorithm."
    )
    yield Picture("growth", "Time against size", caption, lambda: growth_figure(e.shown_names, shown))
    note = "Least squares on logarithms, with the 95% interval of the exponent. A fit takes three instances."
    yield by_variant(
        e, "Time grows as size to the power", {t: (each, _exponent) for t, each in times.items()}, [note]
    )


def _exponent(growth: Growth) -> str:
    fit = growth.fit
    return f"{fit.exponent:.2f} ({fit.low:.2f} to {fit.high:.2f}), R² {fit.r_squared:.2f}" if fit else "-"
