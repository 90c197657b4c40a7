"""Where a run's result goes: standard output and files."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import attrs
import click

from heurx import files
from heurx.errors import InputError, PluginError
from heurx.files.reading import at_home
from heurx.plugins import installed

if TYPE_CHECKING:
    from heurx import Composition, Result
    from heurx.engine.progress import Observer

F = TypeVar("F", bound=Callable[..., Any])


def number(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e16 else f"{value:.10g}"
    return str(value)


def percent(gap: float) -> str:
    return f"{gap:.2f}%" if abs(gap) >= 0.1 else f"{gap:.2g}%"


def printable(text: str) -> str:
    """Control characters as escapes. Names come from users' files, and must not steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def output_options(command: F) -> F:
    command = click.option("--quiet", "-q", is_flag=True, help="Show no progress.")(command)
    command = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")(command)
    return click.option("--output", type=click.Path(path_type=Path), help="Write a run file.")(command)


@attrs.frozen
class Outputs:
    as_json: bool
    quiet: bool
    run_file: Path | None
    solution_file: Path | None = None
    plot_file: Path | None = None

    def check(self, inputs: Iterable[str | Path | None]) -> None:
        """Refuse before the run what would fail, or destroy an input, after it."""
        taken = [at_home(path).resolve() for path in inputs if path]
        for path in filter(None, (self.run_file, self.solution_file, self.plot_file)):
            files.check_writable(path)
            if at_home(path).resolve() in taken and not path.is_char_device():
                raise InputError(f"{path} would be overwritten", "give each output a name of its own")
            taken.append(at_home(path).resolve())
        if self.plot_file:
            _plotter().check(self.plot_file)

    @contextlib.contextmanager
    def progress(self) -> Iterator["Observer | None"]:
        from heurx.cli.progress import progress_display

        with contextlib.nullcontext() if self.quiet else progress_display() as observer:
            yield observer

    def deliver(self, result: "Result", composition: "Composition | None" = None) -> None:
        """Files come first, as the pipe may be closed; and the result is printed even if one fails."""
        from heurx.cli.summary import summary

        try:
            if self.run_file:
                result.save(self.run_file)
            if composition and self.solution_file:
                composition.save_solution(result, self.solution_file)
            if composition and self.plot_file:
                _plotter()(result, composition.instance, self.plot_file)
        finally:
            click.echo(result.to_json() if self.as_json else summary(result))


def _plotter() -> Any:
    if not installed().has("heurx_plots", "run"):
        fix = (
            "in a checkout of heurx, run: pip install ./core ./plugins/{report,study,stats-wilcoxon-friedman}"
        )
        raise PluginError("--plot needs the distribution heurx-report, which is missing or broken", fix)
    return installed().find("heurx_plots", "run").load()
