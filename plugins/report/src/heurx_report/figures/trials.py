"""A tuner's trials, against each option in turn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from heurx_report.analysis.trace import Floats
from heurx_report.analysis.trials import Trials
from heurx_report.figures.scales import WIDE, scale_gaps
from heurx_report.figures.style import COLOURS, panels
from heurx_report.wording import label

_MOST_FACTORS = 12


def trials_figure(trials: Trials, measure: str) -> Figure:
    factors = list(trials.levels)[:_MOST_FACTORS]
    figure, grid = panels(len(factors), 3, 2.1)
    for axes, factor in zip(grid, factors, strict=True):
        rows = list(trials.levels[factor])
        places = _placed(axes, list(trials.levels[factor].values()))
        faces = [COLOURS[0] if finished else "white" for finished in trials.finished[rows]]
        scale_gaps(axes, "y", trials.regrets)
        axes.scatter(places, trials.regrets[rows], 20, faces, edgecolors=COLOURS[0], linewidths=0.8)
        axes.set_title(label(factor, 36), fontsize=9)
    for axes in grid:
        axes.set_ylim(min(each.get_ylim()[0] for each in grid), max(each.get_ylim()[1] for each in grid))
    figure.supylabel(f"{measure} beyond the best trial's", fontsize=9)
    return figure


def _placed(axes: Axes, levels: list[Any]) -> Floats:
    if all(type(level) in (int, float) for level in levels):
        axes.set_xscale("log" if max(levels) > WIDE * min(levels) > 0 else "linear")
        return np.array(levels, np.float64)
    names = sorted(set(map(str, levels)))
    axes.set_xticks(
        range(len(names)), [label(name, 20) for name in names], rotation=25, ha="right", fontsize=8
    )
    axes.set_xlim(-0.5, len(names) - 0.5)
    return np.array([names.index(str(level)) for level in levels], np.float64)
