"""Distributions: of gaps, of performance ratios, and of times to a target."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from heurx_report.analysis.ladder import Attainment
from heurx_report.analysis.trace import Floats
from heurx_report.figures.convergence import CLOCK_LABELS
from heurx_report.figures.scales import scale_gaps, write_ticks
from heurx_report.figures.style import INK, WIDTH, colour_of, legend, line_of, panels
from heurx_report.wording import count, duration, label

_MOST_STEPS, _MOST_DOTS = 300, 120


def draw_spread(axes: Axes, names: Sequence[str], samples: Sequence[Floats], measure: str) -> None:
    """A box from quartile to quartile with whiskers to the extremes, over the values themselves."""
    scale_gaps(axes, "x", np.concatenate(samples))
    for row, sample in enumerate(samples):
        if not len(sample):
            continue
        colour = colour_of(row)
        low, first, median, third, high = np.quantile(sample, [0, 0.25, 0.5, 0.75, 1])
        dots = _thinned(np.sort(sample), _MOST_DOTS)
        heights = row + 0.4 * (np.arange(len(dots)) * 0.618 % 1 - 0.5)
        axes.plot([low, high], [row, row], color=colour, linewidth=0.8)
        axes.fill_between([first, third], row - 0.3, row + 0.3, color=colour, alpha=0.22, linewidth=0)
        axes.plot(
            dots,
            heights,
            "o",
            color=colour,
            markersize=4 if len(dots) < 30 else 2.5,
            alpha=0.7,
            markeredgewidth=0,
        )
        axes.plot([median, median], [row - 0.3, row + 0.3], color=INK, linewidth=1.6)
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=measure)
    axes.grid(True, axis="x")


def spread_figure(names: Sequence[str], samples: Sequence[Floats], measure: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 1.0 + 0.32 * len(names)))
    draw_spread(figure.subplots(), names, samples, measure)
    return figure


def draw_quality_profile(axes: Axes, ratios: Floats) -> None:
    excess = 100 * (ratios - 1)
    scale_gaps(axes, "x", excess)
    _draw_shares(axes, list(excess.T), start=0.0)
    write_ticks(axes.xaxis, lambda value: f"{value:g}%")
    axes.set(title="Quality profile", xlabel="Worse than the best algorithm by at most", ylabel="Instances")


def profiles_figure(names: Sequence[str], quality: Floats, time: Floats) -> Figure:
    figure, (left, right) = panels(2, 2, 3.2)
    draw_quality_profile(left, quality)
    right.set_xscale("log")
    _draw_shares(right, list(time.T), start=1.0)
    write_ticks(right.xaxis, lambda value: f"{value:g}\N{MULTIPLICATION SIGN}")
    right.set(title="Time profile", xlabel="Slower to the target than the fastest algorithm by at most")
    legend(figure, names)
    return figure


def target_figure(names: Sequence[str], seconds: Sequence[Floats], evaluations: Sequence[Floats]) -> Figure:
    figure, (left, right) = panels(2, 2, 3.2)
    for axes, efforts, write in (left, seconds, duration), (right, evaluations, count):
        axes.set_xscale("log")
        _draw_shares(axes, efforts)
        write_ticks(axes.xaxis, write)
    left.set(xlabel="Time", ylabel="Runs that have reached the target")
    right.set(xlabel="Evaluations")
    legend(figure, names)
    return figure


def attainment_figure(names: Sequence[str], attainments: Mapping[str, Mapping[int, Attainment]]) -> Figure:
    figure, grid = panels(len(attainments), 2, 3.2)
    for axes, (clock, each) in zip(grid, attainments.items(), strict=True):
        axes.set(xscale="log", xlabel=CLOCK_LABELS[clock][0], ylim=(-0.02, 1.03))
        for index, one in each.items():
            axes.step(one.moments, one.shares, where="post", linewidth=1.6, **line_of(index))
        write_ticks(axes.xaxis, CLOCK_LABELS[clock][1])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    grid[0].set_ylabel("Targets reached")
    legend(figure, names)
    return figure


def _draw_shares(axes: Axes, samples: Sequence[Floats], start: float | None = None) -> None:
    """For each sample, the share of it that is at most x. Infinite values keep a line below 100%."""
    finite = np.concatenate([sample[np.isfinite(sample)] for sample in samples])
    start = finite.min() / 1.2 if start is None and finite.size else 1.0 if start is None else start
    end = 1.15 * finite.max() if (finite > start).any() else start + 1
    for index, sample in enumerate(samples):
        if np.isnan(sample).all():
            continue
        values = np.sort(sample[np.isfinite(sample)])
        steps = np.unique([start, *_thinned(values, _MOST_STEPS), end])
        shares = np.searchsorted(values, steps, "right") / max(1, len(sample))
        axes.step(steps, shares, where="post", linewidth=1.6, zorder=3 - index / 1000, **line_of(index))
    axes.set(xlim=(start, end), ylim=(-0.02, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(True)


def _thinned(ordered: Floats, most: int) -> Floats:
    return ordered.take(np.linspace(0, len(ordered) - 1, min(most, len(ordered))).round().astype(np.intp))
