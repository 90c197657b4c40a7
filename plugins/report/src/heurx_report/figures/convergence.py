"""Quality against time and against evaluations."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from heurx_report.analysis.curves import Band
from heurx_report.analysis.runs import known
from heurx_report.figures.scales import scale_gaps, write_ticks
from heurx_report.figures.style import PALE, colour_of, legend, panels
from heurx_report.wording import count, duration, label

OVERLAID = 4
"""More bands than this would hide each other, so each gets its own axes."""
CLOCK_LABELS = {"seconds": ("Time", duration), "evaluations": ("Evaluations", count)}


def overlaid_figure(names: Sequence[str], bands: Mapping[str, Mapping[int, Band]], measure: str) -> Figure:
    figure, grid = panels(len(bands), 2, 3.2)
    for axes, (clock, each) in zip(grid, bands.items(), strict=True):
        _scale(axes, list(each.values()))
        for index, band in each.items():
            _draw_band(axes, band, colour_of(index))
        axes.set_xlabel(CLOCK_LABELS[clock][0])
        write_ticks(axes.xaxis, CLOCK_LABELS[clock][1])
    grid[0].set_ylabel(measure)
    legend(figure, names)
    return figure


def apart_figure(names: Sequence[str], bands: Mapping[int, Band], clock: str, measure: str) -> Figure:
    """Each band lies over the medians of all the others."""
    figure, grid = panels(len(bands), 3, 1.75, share=True)
    _scale(grid[0], list(bands.values()))
    for index, axes in zip(bands, grid, strict=True):
        for other in bands.values():
            axes.plot(other.moments, other.median, color=PALE, linewidth=0.7)
        _draw_band(axes, bands[index], colour_of(index))
        axes.set_title(label(names[index]), fontsize=8.5)
    write_ticks(grid[0].xaxis, CLOCK_LABELS[clock][1], most=5)
    figure.supxlabel(CLOCK_LABELS[clock][0], fontsize=9)
    figure.supylabel(measure, fontsize=9)
    return figure


def _scale(axes: Axes, bands: Sequence[Band]) -> None:
    axes.set_xscale("log")
    scale_gaps(axes, "y", np.concatenate([band.median for band in bands]))
    # A logarithmic axis would give most of its room to the time before anything changes.
    changes = np.concatenate([band.moments[1:][np.diff(band.median) < 0] for band in bands])
    values = known(np.concatenate([edge for band in bands for edge in (band.low, band.median, band.high)]))
    axes.update_datalim(np.column_stack([np.ones_like(values), values]), updatex=False)
    axes.autoscale_view(scalex=False)
    axes.set_ylim(axes.get_ylim())
    if changes.size:
        axes.set_xlim(changes.min() / 2, 1.3 * max(band.moments[-1] for band in bands))


def _draw_band(axes: Axes, band: Band, colour: str) -> None:
    # While a quarter of the runs have no solution, the band has no upper edge: it comes down from the top.
    high = np.where(np.isnan(band.high), axes.get_ylim()[1], band.high)
    axes.fill_between(band.moments, band.low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(band.moments, band.median, "o-", color=colour, linewidth=1.7, markersize=4, markevery=[-1])
