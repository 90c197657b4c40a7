"""Cost against iteration."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from heurx_report.analysis.trace import Trace
from heurx_report.figures.scales import write_ticks
from heurx_report.figures.style import COLOURS, GREY, MOST_LINES, WIDTH, colour_of
from heurx_report.wording import count, label, number, objective

_OPENING = 0.03
_STEEP = 2
"""An opening this many times as high as all the rest is cut off, or the rest would be a flat line."""


class Case(NamedTuple):
    instance: str
    outcome: str
    trace: Trace
    reference: float | None


def draw_trajectory(axes: Axes, trace: Trace, reference: float | None, kind: str = "reference") -> None:
    if not len(trace.best):
        axes.text(0.5, 0.5, "No feasible solution was found.", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    found = trace.evaluations[np.argmax(trace.best == trace.best[-1])]
    # A run that found its best at once would be an edge and a flat line, on any but a logarithmic scale.
    is_early = trace.evaluations[0] < found < _OPENING * trace.evaluations[-1]
    steps = trace.iterations if _counts_iterations(trace) and not is_early else trace.evaluations
    # Steps, like those of the best: a slope between two samples would pass through costs better than it.
    axes.step(steps, trace.current, color=COLOURS[4], where="post", linewidth=0.9, label="current")
    axes.step(steps, trace.best, color=COLOURS[0], where="post", linewidth=1.7, label="best")
    axes.plot(steps[-1], trace.best[-1], "o", color=COLOURS[0], markersize=4)
    if reference is not None:
        axes.axhline(reference, color=GREY, linestyle="--", linewidth=0.9, label=kind)
    axes.set_xlabel("Iteration" if steps is trace.iterations else "Evaluation")
    _frame_costs(axes, [trace], reference, is_early)


def _counts_iterations(trace: Trace) -> bool:
    """Not if much happens before the first one, as in an initial population: that would be a bare edge."""
    opening = np.flatnonzero(trace.iterations == 0)
    gained = abs(trace.best[opening[-1]] - trace.best[0]) if opening.size else 0
    return bool(trace.iterations[-1] > 1 and gained <= abs(trace.best[-1] - trace.best[0]) / 2)


def cases_figure(names: Sequence[str], pairs: Sequence[Sequence[Case]]) -> Figure:
    """Each algorithm's cases, side by side under its name."""
    columns, size = (2, 7.5) if len(pairs) > 4 else (1, 9)
    rows = -(-len(pairs) // columns)
    figure = Figure(figsize=(WIDTH, 0.3 + rows * (2.1 if columns > 1 else 2.7)))
    places = figure.subfigures(rows, columns, squeeze=False).flat
    lines: dict[str, Artist] = {}
    for name, cases, place in zip(names, pairs, places, strict=False):
        place.suptitle(label(name, 50), x=0.01, ha="left", fontsize=size + 1.5, fontweight="bold")
        for axes, case in zip(place.subplots(1, len(cases), squeeze=False).flat, cases, strict=True):
            draw_trajectory(axes, case.trace, case.reference)
            axes.set_title(
                f"{label(case.instance, 28 if columns > 1 else 60)}\n{case.outcome}", fontsize=size
            )
            axes.tick_params(labelsize=size)
            axes.xaxis.label.set_fontsize(size)
            lines |= {name: line for line, name in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=3)
    return figure


def draw_curves(axes: Axes, names: Sequence[str], traces: Sequence[Trace]) -> None:
    """The current cost of several runs on one instance."""
    drawn = {index: trace for index, trace in enumerate(traces[:MOST_LINES]) if len(trace.best)}
    lines = [axes.plot(t.iterations, t.current, color=colour_of(i), linewidth=1)[0] for i, t in drawn.items()]
    axes.set(xlabel="Iteration", ylabel="Current objective")
    if drawn:
        _frame_costs(axes, list(drawn.values()))
        labels = [label(names[index], 24) for index in drawn]
        axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)


def curves_figure(names: Sequence[str], traces: Sequence[Trace]) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.4))
    draw_curves(figure.subplots(), names, traces)
    return figure


def _frame_costs(
    axes: Axes, traces: Sequence[Trace], reference: float | None = None, logarithmic: bool = False
) -> None:
    """Label the axes. A steep opening is left off the scale, with a note of where it began."""
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if logarithmic:
        axes.set_xscale("log")
    write_ticks(axes.xaxis, count, most=5)
    write_ticks(axes.yaxis, _objective_tick)
    axes.grid(True)
    later = [
        np.array(trace[-2:])[:, trace.evaluations >= _OPENING * trace.evaluations[-1]] for trace in traces
    ]
    rest = np.append(np.hstack(later), [] if reference is None else reference)
    start, low, high = float(traces[0].best[0]), rest.min(), rest.max()
    span = high - low
    if not logarithmic and span > 0 and max(start - high, low - start) > _STEEP * span:
        falls = start > high
        axes.set_ylim(low - (0.06 if falls else 0.4) * span, high + (0.4 if falls else 0.06) * span)
        note, height, edge = f"starts at {objective(start)}", *((0.98, "top") if falls else (0.02, "bottom"))
        axes.text(0.1, height, note, va=edge, color=GREY, fontsize=7.5, transform=axes.transAxes)


def _objective_tick(value: float) -> str:
    """Millions are abbreviated, where that drops no digit."""
    return count(value) if abs(value) >= 1e6 and value == float(f"{value:.6g}") else number(value, 9)
