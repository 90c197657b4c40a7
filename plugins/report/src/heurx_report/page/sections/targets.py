"""Time to a target, and performance profiles."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from heurx_report.analysis.curves import CLOCKS
from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.ladder import STEPS_A_DECADE, Attainment
from heurx_report.analysis.profiles import ratios
from heurx_report.analysis.runs import known, summarised
from heurx_report.analysis.trace import Floats
from heurx_report.figures.distributions import attainment_figure, profiles_figure, target_figure
from heurx_report.page.blocks import MOST_ROWS, Block, Picture, Table, Text
from heurx_report.page.tables import Column, by_variant
from heurx_report.wording import duration, number, percent


def blocks(e: Experiment) -> Iterator[Block]:
    runs, gap = e.runs, e.settings.target_gap
    if gap is None:
        yield Text("An instance's target is the median result of all runs on it; --target-gap sets another.")
    else:
        yield Text(f"An instance's target is a gap of {gap:g}{'%' * runs.relative}.")
    seconds, evaluations = ([e.curves.to_target[c][rows] for rows in runs.rows_by_variant] for c in CLOCKS)
    if any(np.isfinite(each).any() for each in seconds):
        shown = [seconds[v] for v in e.shown], [evaluations[v] for v in e.shown]
        caption = "Higher and further left is better. Failed and infeasible runs never reach the target."
        yield Picture("targets", "Time to target", caption, lambda: target_figure(e.shown_names, *shown))
    expected, timed = e.curves.expected("seconds"), np.array([known(each).size > 0 for each in seconds])
    columns: dict[str, Column] = {
        "Runs that reach it": (
            [np.isfinite(known(each)).sum() / (len(known(each)) or np.nan) for each in seconds],
            percent,
        ),
        "Instances reached": (np.where(timed, np.isfinite(expected).mean(axis=0), np.nan), percent),
        "Median time": (list(map(_median, seconds)), duration),
        "Median evaluations": (list(map(_median, evaluations)), number),
    }
    yield by_variant(
        e, "Reaching the target", columns, ["A median is ∞ if most runs never reach the target."]
    )
    if len(e.shown) > 1:
        quality, time = (
            ratios(runs.means(runs.objective), runs.maximize)[:, e.shown],
            np.where(timed, ratios(expected), np.nan)[:, e.shown],
        )
        caption = (
            "The share of instances on which an algorithm is within a factor of the best one; higher is "
            "better. The left end is how often it is best or tied. Quality is the mean objective. Time is "
            "the expected time to the target: that of all runs, over the number that reach it."
        )
        title = "Performance profiles (Dolan and Moré)"
        yield Picture("profiles", title, caption, lambda: profiles_figure(e.shown_names, quality, time))
    yield from _many_targets(e)


def _many_targets(e: Experiment) -> Iterator[Block]:
    ladder, unit, attainments = e.curves.ladder, "%" * e.runs.relative, e.by_place(e.curves.attainments)
    if not attainments:
        return
    caption = (
        f"Each run has {len(ladder.gaps)} targets: gaps from {ladder.gaps[0]:g}{unit} down to "
        f"{ladder.gaps[-1]:g}{unit}, {STEPS_A_DECADE} for each power of ten. A line is the share of "
        "targets that are reached by then. An outside solver reaches its targets when it ends."
    )
    draw = partial(attainment_figure, e.shown_names, attainments)
    yield Picture("attainment", "Share of many targets reached", caption, draw)
    note = (
        "The effort of all runs, each until it reaches the target or ends, over the number that reach it: "
        "what it takes on average with restarts. That number is in brackets, unless all runs do."
    )
    header = ["Instance", "Algorithm", *(f"Gap {ladder.gaps[target]:g}{unit}" for target in ladder.round)]
    for clock, each in attainments.items():
        write = duration if clock == "seconds" else number
        rows = (
            [
                instance.name,
                e.runs.names[e.shown[place]],
                *(_expected(one, i, t, write) for t in ladder.round),
            ]
            for i, instance in enumerate(e.runs.instances)
            for place, one in each.items()
            if i < len(one.runs) and one.runs[i]
        )
        title = "Expected running time" + " in evaluations" * (clock != "seconds")
        yield Table(title, header, list(islice(rows, MOST_ROWS + 1)), [note], words=2)


def _expected(one: Attainment, instance: int, target: int, write: Callable[[float], str]) -> str:
    successes, runs = int(one.successes[instance, target]), one.runs[instance]
    return write(one.expected[instance, target]) + f" ({successes} of {runs})" * bool(0 < successes < runs)


def _median(efforts: Floats) -> float:
    """Interpolating towards infinity would give NaN."""
    return summarised(efforts, partial(np.quantile, q=0.5, method="inverted_cdf"))
