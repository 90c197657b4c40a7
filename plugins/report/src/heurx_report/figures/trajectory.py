"""Cost against iteration."""

from collections.abc import Sequence

import attrs
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from heurx_report.analysis.trace import Trace
from heurx_report.figures.scales import write_ticks
from heurx_report.figures.style import COLOURS, GREY, panels
from heurx_report.wording import count, objective

_OPENING = 0.03
_STEEP = 4
"""An opening this many times as high as all the rest is cut off, or the rest would be a flat line."""


@attrs.frozen
class Case:
    title: str
    trace: Trace
    reference: float | None


def draw_trajectory(axes: Axes, trace: Trace, reference: float | None, kind: str = "reference") -> None:
    if not len(trace.best):
        axes.text(0.5, 0.5, "No feasible solution was found.", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    # A search that does all its work in one iteration has no other clock than its evaluations.
    steps = trace.iterations if trace.iterations[-1] > 1 else trace.evaluations
    axes.plot(steps, trace.current, color=COLOURS[4], linewidth=0.9, label="current")
    axes.step(steps, trace.best, color=COLOURS[0], where="post", linewidth=1.7, label="best")
    axes.plot(steps[-1], trace.best[-1], "o", color=COLOURS[0], markersize=4)
    if reference is not None:
        axes.axhline(reference, color=GREY, linestyle="--", linewidth=0.9, label=kind)
    cut_opening(axes, [trace], reference)
    axes.set_xlabel("Iteration" if steps is trace.iterations else "Evaluation")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    write_ticks(axes.xaxis, count)
    write_ticks(axes.yaxis, objective)


def cases_figure(cases: Sequence[Case]) -> Figure:
    """The cases come in pairs, which stay side by side."""
    crowded = len(cases) > 8
    figure, grid = panels(len(cases), 4 if crowded else 2, 2.0 if crowded else 2.4)
    lines = {}
    for axes, case in zip(grid, cases, strict=True):
        draw_trajectory(axes, case.trace, case.reference)
        axes.set_title(case.title, fontsize=7.5 if crowded else 9)
        axes.tick_params(labelsize=7 if crowded else 9)
        axes.xaxis.label.set_fontsize(7 if crowded else 9)
        lines |= {name: line for line, name in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.supylabel("Objective", fontsize=9)
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=3)
    return figure


def cut_opening(axes: Axes, traces: Sequence[Trace], reference: float | None = None) -> None:
    """Leave a steep opening off the scale, and say where it began."""
    later = [
        np.array(trace[-2:])[:, trace.evaluations >= _OPENING * trace.evaluations[-1]] for trace in traces
    ]
    rest = np.append(np.hstack(later), [] if reference is None else reference)
    start, low, high = float(traces[0].best[0]), rest.min(), rest.max()
    span = high - low
    if span > 0 and max(start - high, low - start) > _STEEP * span:
        falls = start > high
        axes.set_ylim(low - (0.06 if falls else 1) * span, high + (1 if falls else 0.06) * span)
        note, height, edge = f"starts at {objective(start)}", *((0.98, "top") if falls else (0.02, "bottom"))
        axes.text(0.1, height, note, va=edge, color=GREY, fontsize=7.5, transform=axes.transAxes)
