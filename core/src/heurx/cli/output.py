"""Where a run's result goes: standard output and files."""

import contextlib
import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

import attrs
import click

from heurx import files
from heurx.cli.display import Show as Show
from heurx.cli.display import progress_display as progress_display
from heurx.errors import InputError, PluginError
from heurx.files.reading import at_home
from heurx.options import Option, options_of
from heurx.plugins import installed

if TYPE_CHECKING:
    from heurx import Composition, Result
    from heurx.engine.progress import Observer

F = TypeVar("F", bound=Callable[..., Any])


def number(value: Any, digits: int = 10, separator: str = "") -> str:
    """So many significant digits, but all that stand before the point. A missing value is a dash."""
    if value is None or value != value:
        return "-"
    if not isinstance(value, float):
        return format(value, separator)
    return format(
        value, f"z{separator}" + (".0f" if 10 ** (digits - 1) <= abs(value) < 1e16 else f".{digits}g")
    )


def percent(gap: float) -> str:
    return f"{gap:.2f}%" if abs(gap) >= 0.1 else f"{gap:.2g}%"


def quoted(word: str) -> str:
    """A word for a printed command. Double quotes, where they are safe, work in cmd.exe too."""
    single = shlex.quote(word.replace(os.sep, "/"))
    return f'"{single[1:-1]}"' if single[0] == "'" and not set(single[1:-1]) & set('"$`\\!%') else single


def printable(text: str) -> str:
    """Control characters as escapes. Names come from users' files, and must not steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def click_options(settings: type) -> list[click.Parameter]:
    """A component's options for a command. It checks the values, so the command and the API refuse alike."""
    return [_as_click(option) for option in options_of(settings).values()]


def _as_click(option: Option) -> click.Option:
    flag = "--" + option.name.replace("_", "-")
    if option.name == "maximize":
        return click.Option(["--maximize/--minimize"], default=None, help=option.help)
    if option.kind is bool:
        return click.Option([flag], is_flag=True, help=option.help)
    if get_origin(option.kind) is tuple:
        return click.Option([flag], multiple=True, metavar="NAME", help=f"{option.help} Repeatable.")
    choices = get_args(option.kind) if get_origin(option.kind) is Literal else ()
    metavar = (
        f"[{'|'.join(choices)}]"
        if choices
        else "NAME"
        if str in (option.kind, *get_args(option.kind))
        else "NUMBER"
    )
    default = f"  [default: {option.default}]" if option.default else ""
    return click.Option([flag], metavar=metavar, help=option.help + default)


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

    def check(self, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
        """Refuse before the run what would fail, or destroy an input, after it."""
        taken, resolved = [path for path in inputs if path], [at_home(p).resolve() for p in self._files()]
        for path in self._files():
            files.check_writable(path, taken)
            if resolved.count(at_home(path).resolve()) > 1 and not path.is_char_device():
                raise InputError(f"{path} would be overwritten", "give each output a name of its own")
        if self.plot_file:
            _plotter().check(self.plot_file)

    @contextlib.contextmanager
    def guarding_what_is_read(self) -> Iterator[None]:
        """Refuse an output that is opened inside, as is a user's code and any data that it loads."""
        existing, opened = [path for path in self._files() if at_home(path).is_file()], set()

        def note(event: str, arguments: tuple[Any, ...]) -> None:
            if existing and event == "open" and isinstance(arguments[0], str | os.PathLike):
                opened.add(arguments[0])

        if existing:
            sys.addaudithook(note)
        yield
        existing.clear()
        self.check(opened)

    def perform(
        self, run: Callable[["Observer | None"], "Result"], composition: "Composition | None"
    ) -> None:
        """Run, and deliver the result; also the best so far, if an error ends the run."""
        from heurx.cli.progress import Reporter

        result, failed = None, True
        display = contextlib.nullcontext() if self.quiet else progress_display()
        try:
            with terminating_as_ctrl_c(), display as show:
                try:
                    result, failed = run(Reporter(show) if show else None), False
                except BaseException as error:
                    if result := vars(error).pop("heurx_result", None):
                        error.__notes__.pop()
                    raise
        finally:
            # A file that cannot be written must not hide the error that ended the run.
            with contextlib.suppress(*(OSError, InputError) * failed):
                if result:
                    self.deliver(result, composition)

    def deliver(self, result: "Result", composition: "Composition | None" = None) -> None:
        """Files come first, as the pipe may be closed. One that fails does not stop the others."""
        from heurx.cli.summary import summary

        written = False
        try:
            # They are written from the last to the first.
            with contextlib.ExitStack() as writes:
                if composition and self.plot_file:
                    writes.callback(_plotter(), result, composition.instance, self.plot_file)
                if composition and self.solution_file:
                    writes.callback(composition.save_solution, result, self.solution_file)
                if self.run_file:
                    writes.callback(result.save, self.run_file)
            written = True
        finally:
            unsaved = not written or (result.stop_reason == "error" and not self._files())
            click.echo(result.to_json() if self.as_json else summary(result, whole_solution=unsaved))

    def _files(self) -> list[Path]:
        return [path for path in (self.run_file, self.solution_file, self.plot_file) if path]


@contextlib.contextmanager
def terminating_as_ctrl_c() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _plotter() -> Any:
    if not installed().has("heurx_plots", "run"):
        folders = "./core ./plugins/report ./plugins/study ./plugins/stats-wilcoxon-friedman"
        fix = f"in a checkout of heurx, run: pip install {folders}"
        raise PluginError("--plot needs the distribution heurx-report, which is missing or broken", fix)
    return installed().find("heurx_plots", "run").load()
