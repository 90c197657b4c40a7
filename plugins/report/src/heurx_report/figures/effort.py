"""Where the time goes, and how it grows with size."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from heurx_report.analysis.growth import Growth
from heurx_report.analysis.trace import Floats
from heurx_report.figures.scales import write_ticks
from heurx_report.figures.style import GREY, INK, PALE, WIDTH, colour_of, legend, line_of, panels
from heurx_report.wording import count, duration, label

_PHASE_COLOURS = (INK, GREY, "#a9c7e8", PALE)
_MOST_DOTS = 100


def phases_figure(names: Sequence[str], phases: Mapping[str, Floats], to_best: Floats) -> Figure:
    figure = Figure(figsize=(WIDTH, 1.2 + 0.28 * len(names)))
    axes, rows, before = figure.subplots(), range(len(names)), np.zeros(len(names))
    for (phase, seconds), colour in zip(phases.items(), _PHASE_COLOURS, strict=True):
        axes.barh(rows, seconds, 0.62, before, color=colour, label=phase)
        before = before + seconds
    axes.plot(to_best, rows, "D", color=colour_of(1), markersize=5, label="best found")
    axes.set_yticks(rows, [label(name) for name in names])
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel="Mean time of a run")
    axes.grid(True, axis="x")
    write_ticks(axes.xaxis, duration)
    figure.legend(loc="outside lower center", ncols=5)
    return figure


def growth_figure(names: Sequence[str], times: Mapping[str, Sequence[Growth]]) -> Figure:
    figure, grid = panels(len(times), 2, 3.2, share=True)
    for axes, (title, growths) in zip(grid, times.items(), strict=True):
        axes.set(xscale="log", yscale="log", title=title, xlabel="Size of the instance")
        for index, growth in enumerate(growths):
            dots = np.argsort(growth.sizes)[:: 1 + len(growth.sizes) // _MOST_DOTS]
            axes.plot(growth.sizes[dots], growth.seconds[dots], ".", color=colour_of(index), alpha=0.6)
            if fit := growth.fit:
                ends = np.array([growth.sizes.min(), growth.sizes.max()])
                axes.plot(ends, fit.coefficient * ends**fit.exponent, linewidth=1.4, **line_of(index))
    write_ticks(grid[0].xaxis, count)
    write_ticks(grid[0].yaxis, duration)
    legend(figure, names)
    return figure
