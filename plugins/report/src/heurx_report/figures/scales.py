"""Axes whose ticks are plain text."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from heurx_report.wording import objective

WIDE = 30
"""Values that differ by this factor get a logarithmic scale."""


def write_ticks(axis: Axis, write: Callable[[float], str], most: int = 7) -> None:
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: write(value)))
    if axis.get_scale() != "linear":
        axis.set_major_locator(_Decades(axis.get_major_locator(), most))
        axis.set_minor_locator(ticker.NullLocator())


def without_math(figure: Figure) -> None:
    """Logarithmic axes label themselves with formulas, which `styled` turns off; also those of plugins."""
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:
            if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
                write_ticks(axis, objective)


def scale_gaps(axes: Axes, direction: str, gaps: ArrayLike) -> None:
    """Gaps that span orders of magnitude get a scale that is logarithmic except around zero."""
    sizes = np.abs(np.ravel(gaps))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if sizes.size and sizes.max() > WIDE * (small := max(np.quantile(sizes, 0.1), 1e-5 * sizes.max())):
        scale = axes.set_xscale if direction == "x" else axes.set_yscale
        scale("symlog", linthresh=10 ** math.floor(math.log10(small)), linscale=0.6)


class _Decades(ticker.Locator):
    """Powers of ten, with round numbers between them where there would be fewer than three."""

    def __init__(self, usual: ticker.Locator, most: int) -> None:
        self.usual, self.most = usual, most

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return self.usual.nonsingular(v0, v1)

    def __call__(self) -> list[float]:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        finer = ticker.LogLocator(subs=(1, 2, 5), numticks=9), ticker.MaxNLocator(4)
        for locator in (self.usual, *finer) if low > 0 else (self.usual,):
            ticks = [tick for tick in locator.tick_values(low, high) if low <= tick <= high]
            if len(ticks) >= 3:
                break
        return ticks[:: max(1, -(-len(ticks) // self.most))] if low > 0 else ticks
