"""The look that all figures share."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from heurx_report.wording import label

WIDTH = 10.0
INK, GREY, PALE = "#1f2937", "#6b7280", "#d1d5db"
# The first six are Okabe and Ito's, which colour-blind readers can tell apart; dashes help with the rest.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#117733", "#999933", "#8c564b", "#444444"),
)
MOST_LINES = len(COLOURS)
_DASHES = ("-", "--", "-.")
_SETTINGS = {
    "text.parse_math": False,  # An instance may be called $x$.
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 9),
    "grid.color": "#e9ebef",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 130,
    "svg.fonttype": "none",
    "svg.hashsalt": "heurx",
    "pdf.fonttype": 42,
    "agg.path.chunksize": 20_000,
}


@contextmanager
def styled() -> Iterator[None]:
    """Figures are made and saved inside this. The user's matplotlib settings are neither used nor changed."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # A browser draws an SVG's text with its own fonts, which have the letters that ours lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def colour_of(index: int) -> str:
    """An algorithm has the colour of its place in the ranking, in every figure."""
    return COLOURS[index] if index < MOST_LINES else GREY


def line_of(index: int) -> dict[str, Any]:
    return {"color": colour_of(index), "linestyle": _DASHES[index // 4 % len(_DASHES)]}


def panels(count: int, columns: int, height: float, share: bool = False) -> tuple[Figure, list[Axes]]:
    """`count` axes in rows of `height` inches. Shared axes have their tick labels on the outside only."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, 0.5 + rows * height))
    axes = list(figure.subplots(rows, columns, squeeze=False, sharex=share, sharey=share).flat)
    for spare in range(count, len(axes)):
        axes[spare].remove()
        axes[spare - columns].tick_params(labelbottom=True)
    for each in axes[:count]:
        each.grid(True)
    return figure, axes[:count]


def legend(figure: Figure, names: Sequence[str]) -> None:
    """Below the axes, where it hides no line; the figure grows to make room."""
    labels = [label(name) for name in names]
    columns = max(1, min(6, 135 // (max(map(len, labels)) + 9)))
    handles = [Line2D([], [], linewidth=2, **line_of(index)) for index in range(len(names))]
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-len(names) // columns))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, handlelength=2.8)
