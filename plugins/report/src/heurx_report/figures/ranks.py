"""The rank diagram. It shows the decisions of the comparison, and makes none of its own."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from heurx_report.analysis.profiles import ratios
from heurx_report.figures.distributions import draw_quality_profile, draw_spread
from heurx_report.figures.style import COLOURS, GREY, INK, MOST_LINES, PALE, WIDTH, colour_of, legend
from heurx_report.wording import label

if TYPE_CHECKING:
    from heurx_stats import Comparison

MOST_ROWS = 60
_PHONE_WIDTH = 3.7
_MARKS = {"better": ("^", COLOURS[0]), "worse": ("v", COLOURS[1]), "not separated": ("o", PALE)}


def ranks_figure(comparison: "Comparison", coloured: Sequence[str], narrow: bool = False) -> Figure:
    """`coloured` are the algorithms that other figures show, in their order."""
    rows = len(comparison.ranking[:MOST_ROWS])
    figure = Figure(figsize=(_PHONE_WIDTH, 2 + 0.6 * rows) if narrow else (WIDTH, _height(comparison)))
    _draw_ranks(figure, comparison, coloured, narrow)
    return figure


def comparison_figure(comparison: "Comparison") -> Figure:
    """The rank diagram, above the results that were ranked."""
    scores, names = comparison.scores, comparison.ranking[:MOST_LINES]
    heights = _height(comparison), max(2.8, 1 + 0.26 * len(names))
    figure = Figure(figsize=(WIDTH, sum(heights)))
    upper, lower = figure.subfigures(2, 1, squeeze=False, height_ratios=heights).flat
    _draw_ranks(upper, comparison, names)
    columns = [scores.algorithms.index(name) for name in names]
    measure = f"Gap to {label(scores.reference.name, 20)} (%)" if scores.reference else "Objective"
    if scores.samples:
        draw_spread(spread := lower.subplots(), names, [scores.samples[c] for c in columns], measure)
        spread.set_title("Each run")
        return figure
    spread, profile = lower.subplots(1, 2)
    if scores.gaps is not None and not scores.reference:
        measure = "Gap to the best algorithm (%)"
    values = scores.values if scores.gaps is None else scores.gaps
    draw_spread(spread, names, list(values.T[columns]), measure)
    spread.set_title("Each instance" + (f", best {len(names)}" if names != comparison.ranking else ""))
    draw_quality_profile(profile, ratios(scores.values, scores.maximize)[:, columns])
    legend(figure, names)
    return figure


def _height(comparison: "Comparison") -> float:
    return 1.5 + 0.26 * len(comparison.ranking[:MOST_ROWS])


def _draw_ranks(
    figure: Figure | SubFigure, comparison: "Comparison", coloured: Sequence[str], narrow: bool = False
) -> None:
    names = comparison.ranking[:MOST_ROWS]
    widths = 4.0, 0.4 + 0.14 * min(len(comparison.groups), 14), min(5.0, 1.6 + 0.14 * len(names))
    if narrow:
        layout = [["ranks", "bars"], ["pairs", "pairs"]]
        grid = figure.subplot_mosaic(layout, width_ratios=widths[:2], height_ratios=(5, 3))  # type: ignore[arg-type]
        ranks, bars, pairs = grid.values()
    else:
        ranks, bars, pairs = figure.subplots(1, 3, width_ratios=widths, sharey=True)
    _draw_mean_ranks(ranks, comparison, names, {name: colour_of(i) for i, name in enumerate(coloured)})
    _draw_groups(bars, comparison, names)
    _draw_pairs(pairs, comparison, names)
    if narrow:
        _put_names_above(ranks, bars, pairs, names)
    cut = f"; the best {len(names)} of {len(comparison.ranking)}" if names != comparison.ranking else ""
    test = f"the {comparison.post_hoc.title} at {comparison.settings.alpha:g}"
    title = f"Bars join algorithms that {test} does not separate"
    if all(pair.better for pair in comparison.pairs):
        title = f"Every tested pair is separated by {test}"
    figure.suptitle(textwrap.fill(title + cut, 46 if narrow else 200), x=0.01, ha="left", fontsize=10)
    marks = pairs.get_legend_handles_labels()
    figure.legend(*marks, loc="outside lower right", ncols=3, handletextpad=0.1, columnspacing=1, fontsize=8)


def _put_names_above(ranks: Axes, bars: Axes, pairs: Axes, names: tuple[str, ...]) -> None:
    """On a phone, names beside the axes would leave them no room."""
    for axes in ranks, bars, pairs:
        axes.set_ylim(len(names) - 0.5, -0.8)
        axes.set_yticks(range(len(names)), [str(row + 1) for row in range(len(names))])
    for row, name in enumerate(names):
        text = ranks.annotate(label(name, 40), (1, row), (0, 7), textcoords="offset points", fontsize=8.5)
        text.set_in_layout(False)


def _draw_mean_ranks(
    axes: Axes, comparison: "Comparison", names: tuple[str, ...], colours: dict[str, str]
) -> None:
    ranks, worst = _mean_ranks(comparison)
    for row, name in enumerate(names):
        axes.plot([1, ranks[name]], [row, row], color=PALE, linewidth=1)
        axes.plot(ranks[name], row, "o", color=colours.get(name, GREY), markersize=7)
        axes.annotate(
            f"{ranks[name]:.2f}", (ranks[name], row), (7, -3), textcoords="offset points", fontsize=8
        )
    axes.set_yticks(range(len(names)), [f"{row + 1}. {label(name)}" for row, name in enumerate(names)])
    among = " among all runs" if comparison.scores.samples else ""
    axes.set(xlim=(1 - 0.03 * worst, 1.12 * worst), ylim=(len(names) - 0.4, -0.6))
    axes.set_xticks(
        [tick for tick in MaxNLocator(7, integer=True).tick_values(1, worst) if 1 <= tick <= worst]
    )
    axes.set_xlabel(f"Mean rank{among} (1 is best)")
    axes.grid(True, axis="x")


def _mean_ranks(comparison: "Comparison") -> tuple[dict[str, float], int]:
    """The ranks that the tests used, and the worst possible. On one instance, runs are ranked."""
    scores = comparison.scores
    if not scores.samples:
        return {name: each.mean_rank for name, each in comparison.summary.items()}, len(scores.algorithms)
    samples = [scores.direction * sample for sample in scores.samples]
    pooled = np.sort(np.concatenate(samples))
    doubled = [1 + np.searchsorted(pooled, s, "left") + np.searchsorted(pooled, s, "right") for s in samples]
    return {name: each.mean() / 2 for name, each in zip(scores.algorithms, doubled, strict=True)}, len(pooled)


def _draw_groups(axes: Axes, comparison: "Comparison", names: tuple[str, ...]) -> None:
    """Only members get a dot: a group may skip rows, and its bar is then thin."""
    groups = [rows for group in comparison.groups if (rows := [names.index(n) for n in group if n in names])]
    width = 2.5 if len(groups) <= 14 else 1.0
    for place, rows in enumerate(groups):
        line = width if len(rows) == max(rows) - min(rows) + 1 else 0.6
        axes.plot([place] * len(rows), rows, "o-", color=INK, linewidth=line, markersize=2.2 * width)
    axes.set_xlim(-1, len(groups))
    axes.set_axis_off()


def _draw_pairs(axes: Axes, comparison: "Comparison", names: tuple[str, ...]) -> None:
    """Bars cannot show every pair, as being unseparated is not transitive."""
    place = {name: index for index, name in enumerate(names)}
    cells: dict[str, list[tuple[int, int]]] = {outcome: [] for outcome in _MARKS}
    for pair in (pair for pair in comparison.pairs if pair.a in place and pair.b in place):
        for row, column in (pair.a, pair.b), (pair.b, pair.a):
            outcome = "not separated" if pair.better is None else "better" if pair.better == row else "worse"
            cells[outcome].append((place[column], place[row]))
    size = min(7, 150 / len(names))
    for outcome, (marker, colour) in _MARKS.items():
        x, y = np.reshape(cells[outcome], (-1, 2)).T
        axes.plot(x, y, marker, color=colour, markersize=size, markeredgewidth=0, label=outcome)
    numbered = range(0, len(names), 1 if len(names) <= 14 else 5)
    axes.set_xticks(numbered, [str(index + 1) for index in numbered])
    axes.set(xlim=(-0.6, len(names) - 0.4), xlabel="Each row against no.")
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
