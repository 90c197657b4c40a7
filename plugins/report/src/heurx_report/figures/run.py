"""One run: its trajectory, and beside it the problem's own pictures."""

import math
from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from heurx import Instance, Result
from heurx.errors import PluginError
from heurx.plugins import Registered, installed
from heurx_report import wording
from heurx_report.analysis.behaviour import behaviour_of, is_optimal, roles_in
from heurx_report.analysis.trace import Trace, trace_of
from heurx_report.figures.style import COLOURS
from heurx_report.figures.trajectory import draw_trajectory

_PANEL_WIDTH, _HEIGHT = 4.6, 4.3
_DRIFT = 1e-3


def run_figure(result: Result, instance: Instance | None) -> Figure:
    problem = result.composition["problem"]["name"]
    pictures = (
        [] if instance is None else [p for p in installed().entries("heurx_plots") if p.entry.fits == problem]
    )
    figure = Figure(figsize=(max(8, _PANEL_WIDTH * (1 + len(pictures))), _HEIGHT))
    first, *others = figure.subplots(1, 1 + len(pictures), squeeze=False).flat
    figure.suptitle(" ".join(_headline(result)), x=0.01, ha="left", fontsize=11, fontweight="bold")
    _draw_course(first, result, trace_of(result.trace))
    for axes, picture in zip(others, pictures, strict=True):
        _draw_picture(axes, picture, result, instance)
    return figure


def _headline(result: Result) -> Iterator[str]:
    search, name = result.composition["search"], result.composition["instance"]["name"]
    yield f"{wording.label(search, 24)} on {wording.label(name, 40)}: {wording.objective(result.objective)}"
    if not result.feasible:
        yield "(infeasible)"
    elif (reference := result.reference) and reference.gap is not None:
        yield f"({wording.number(reference.gap)}% from the {reference.kind})"


def _draw_course(axes: Axes, result: Result, trace: Trace) -> None:
    value, kind = (result.reference.value, result.reference.kind) if result.reference else (None, "")
    draw_trajectory(axes, trace, value, kind)
    title = f"Seed {result.seed}, {wording.duration(result.seconds.total - result.seconds.compile)}"
    if len(trace.best):
        optimal = is_optimal(result.objective, value, kind)
        behaviour = behaviour_of(trace, result.stop_reason, optimal, roles_in(result.composition))
        title += f": the search {behaviour.value}"
        if not math.isclose(result.objective, trace.best[-1], rel_tol=_DRIFT):
            # A problem may return another solution than the best, such as the network that generalises.
            axes.axhline(result.objective, color=COLOURS[2], linestyle=":", label="returned")
        axes.legend(loc="lower right" if result.sense == "maximize" else "upper right")
    axes.set(title=title, ylabel="Objective")


def _draw_picture(axes: Axes, picture: Registered, result: Result, instance: Instance | None) -> None:
    draw = picture.load()
    axes.set_title(picture.entry.summary.rstrip("."))
    try:
        draw(axes, result, instance)
    except Exception as error:
        problem = f"the plot {picture.entry.name!r} failed: {type(error).__name__}: {error}"
        raise PluginError(problem, f"repair {picture.plugin.distribution}") from error
    if not len(axes.get_xticks()) and not len(axes.get_yticks()):
        axes.spines[:].set_visible(False)
