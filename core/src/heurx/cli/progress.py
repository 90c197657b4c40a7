"""Progress on standard error: a live bar on a terminal, and plain lines otherwise."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from heurx.cli.output import number, percent
from heurx.engine.progress import Observer, Progress

_COMPILING = "compiling this composition; later runs start from the cache"


@contextmanager
def progress_display() -> Iterator[Observer]:
    if sys.stderr and sys.stderr.isatty():
        with _live_bar() as observer:
            yield observer
    else:
        yield _PlainLines()


@contextmanager
def _live_bar() -> Iterator[Observer]:
    from rich import progress as bars
    from rich.console import Console

    name, status = (
        bars.TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[status]}")
    )
    with bars.Progress(name, bars.BarColumn(20), status, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None, status="")

        def show(progress: Progress) -> None:
            status = _COMPILING if progress.phase == "compiling" else _status(progress)
            total = None if progress.share is None else 1.0
            bar.update(
                task, description=progress.search, total=total, completed=progress.share, status=status
            )

        yield show


class _PlainLines:
    """A line each second at first, and then ever fewer, so that a long run leaves a short log."""

    def __init__(self) -> None:
        self.due, self.told_of_compiling = 1.0, False

    def __call__(self, progress: Progress) -> None:
        if progress.phase == "compiling" and not self.told_of_compiling:
            self.told_of_compiling = True
            self._write(f"{progress.search}: {_COMPILING}")
        elif progress.phase == "searching" and progress.seconds >= self.due:
            self.due = max(progress.seconds + 0.98, 1.2 * progress.seconds)
            self._write(f"{progress.search}: {_status(progress)}")

    def _write(self, line: str) -> None:
        # A reader who has stopped listening to progress still wants the result.
        with suppress(OSError):
            click.echo(line, err=True)


def _status(progress: Progress) -> str:
    best = "nothing feasible yet" if progress.objective is None else f"best {number(progress.objective)}"
    gap = "" if progress.gap is None else f"  gap {percent(progress.gap)}"
    return f"{progress.seconds:.1f} s  {best}{gap}  {progress.evaluations:,} evaluations"
