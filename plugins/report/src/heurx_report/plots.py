"""What `compose --plot` and `compare --plot` write."""

import os
from typing import TYPE_CHECKING

from heurx.files import write_atomically
from heurx_report.figures.files import encoded, format_of
from heurx_report.figures.style import styled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from heurx import Instance, Result
    from heurx_stats import Comparison


def plot_run(result: "Result", instance: "Instance | None", path: str | os.PathLike[str]) -> None:
    """Draw the trajectory, and given the `instance` its problem's pictures, into a PNG, SVG or PDF file."""
    from heurx_report.figures.run import run_figure

    form = format_of(path)
    with styled():
        write_atomically(path, encoded(run_figure(result, instance), form))


def figure_of_run(result: "Result") -> "Figure":
    """A notebook shows it even if pyplot, which teaches IPython to draw figures, has never been imported."""
    from heurx_report.figures.run import run_figure

    with styled():
        figure = run_figure(result, None)

    def picture() -> bytes:
        with styled():
            return encoded(figure, "png")

    vars(figure)["_repr_png_"] = picture
    return figure


def plot_comparison(comparison: "Comparison", path: str | os.PathLike[str]) -> None:
    """Draw the ranks, the tests' decisions and the results into a PNG, SVG or PDF file."""
    from heurx_report.figures.ranks import comparison_figure

    form = format_of(path)
    with styled():
        write_atomically(path, encoded(comparison_figure(comparison), form))


# The commands call `check`, where there is one, so that a bad name is refused before the work is done.
plot_run.check = plot_comparison.check = format_of  # type: ignore[attr-defined]
