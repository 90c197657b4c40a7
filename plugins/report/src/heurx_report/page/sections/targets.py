"""Time to a target, and performance profiles."""

from collections.abc import Iterator

import numpy as np

from heurx_report.analysis.curves import CLOCKS
from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.profiles import ratios
from heurx_report.analysis.trace import Floats
from heurx_report.figures.distributions import profiles_figure, target_figure
from heurx_report.page.blocks import Block, Picture, Text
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
    expected = e.curves.expected("seconds")
    columns: dict[str, Column] = {
        "Runs that reach it": ([np.isfinite(each).mean() for each in seconds], percent),
        "Instances reached": (np.isfinite(expected).mean(axis=0), percent),
        "Median time": (list(map(_median, seconds)), duration),
        "Median evaluations": (list(map(_median, evaluations)), number),
    }
    yield by_variant(
        e, "Reaching the target", columns, ["A median is ∞ if most runs never reach the target."]
    )
    if len(e.shown) > 1:
        quality, time = (
            ratios(runs.means(runs.objective), runs.maximize)[:, e.shown],
            ratios(expected)[:, e.shown],
        )
        caption = (
            "The share of instances on which an algorithm is within a factor of the best one; higher is "
            "better. The left end is how often it is best or tied. Quality is the mean objective. Time is "
            "the expected time to the target: that of all runs, over the number that reach it."
        )
        title = "Performance profiles (Dolan and Moré)"
        yield Picture("profiles", title, caption, lambda: profiles_figure(e.shown_names, quality, time))


def _median(efforts: Floats) -> float:
    """Interpolating towards infinity would give NaN."""
    return float(np.quantile(efforts, 0.5, method="inverted_cdf"))
