"""One factor's effect: on the final gap, and on the course of a run."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from heurx_report.analysis.sensitivity import Effect
from heurx_report.analysis.trace import Trace
from heurx_report.figures.scales import scale_gaps
from heurx_report.figures.style import INK, PALE, colour_of, panels
from heurx_report.figures.trajectory import draw_curves
from heurx_report.wording import label

_MOST_INSTANCES = 40


def effect_figure(effect: Effect, measure: str, instance: str, traces: Sequence[Trace]) -> Figure:
    """`traces` has a run on `instance` for each level."""
    figure, (gaps, curves) = panels(2, 2, 2.7)
    _draw_gaps(gaps, effect)
    gaps.set(title=label(effect.algorithm), xlabel=label(effect.factor), ylabel=measure)
    draw_curves(curves, effect.levels, traces)
    curves.set_title(f"One run each on {label(instance, 30)}")
    return figure


def _draw_gaps(axes: Axes, effect: Effect) -> None:
    places, means = np.arange(len(effect.levels)), effect.cells[effect.best_setting]
    # Lines that are not parallel show an interaction.
    others = effect.cells if len(effect.cells) > 1 else effect.gaps
    scale_gaps(axes, "y", others)
    axes.plot(places, others[:: 1 + len(others) // _MOST_INSTANCES].T, color=PALE, linewidth=0.8)
    axes.plot(places, means, color=INK, linewidth=1.6)
    axes.scatter(places, means, 40, [colour_of(place) for place in places.tolist()], zorder=3)
    step = 1 + len(places) // 16
    names = [label(level, 18) for level in effect.levels[::step]]
    slanted = {"rotation": 30, "ha": "right"} if len(names) * max(map(len, names)) > 42 else {}
    axes.set_xticks(places[::step], names, **slanted)  # type: ignore[arg-type]
    axes.set_xlim(-0.3, len(places) - 0.7)
