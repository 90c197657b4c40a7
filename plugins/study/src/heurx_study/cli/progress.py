"""Progress on standard error: a live bar on a terminal, and plain lines otherwise."""

import contextlib
import sys
import time
from collections.abc import Iterator
from datetime import timedelta

import click

from heurx_study.running.campaign import Observer, Tally

_FIRST_LINE_SECONDS, _LONGEST_GAP_SECONDS = 5.0, 300.0


@contextlib.contextmanager
def progress_display(quiet: bool) -> Iterator[Observer | None]:
    try:
        if quiet or not (sys.stderr and sys.stderr.isatty()):
            yield None if quiet else _PlainLines()
        else:
            with _live_bar() as observer:
                yield observer
    except KeyboardInterrupt:
        click.echo("The finished runs are stored; the same command goes on from there.", err=True)
        raise


class _Pace:
    """Words for a tally. The first run is left out of the pace, as it waits for start-up and compiling."""

    def __init__(self) -> None:
        self._began = time.monotonic()

    def status(self, tally: Tally) -> str:
        if tally.made <= 1:
            self._began = time.monotonic()
        dealt = tally.stored + tally.made + tally.skipped
        text = f"{dealt:,} of {tally.planned:,} runs" + f", {tally.failed:,} failed" * bool(tally.failed)
        if tally.made <= 1:
            return text
        left = (time.monotonic() - self._began) / (tally.made - 1) * max(0, tally.planned - dealt)
        return f"{text}, {timedelta(seconds=round(left))} left"


class _PlainLines(_Pace):
    """Ever fewer lines, so that a long study leaves a short log."""

    def __init__(self) -> None:
        super().__init__()
        self._stage, self._due, self._gap = "", 0.0, _FIRST_LINE_SECONDS

    def __call__(self, tally: Tally) -> None:
        status, now = self.status(tally), time.monotonic()
        if tally.stage != self._stage or now >= self._due:
            place = f" on {tally.executor}" if tally.executor and tally.stage != self._stage else ""
            self._stage, self._due = tally.stage, now + self._gap
            self._gap = min(_LONGEST_GAP_SECONDS, 1.2 * self._gap)
            # A reader who has stopped listening to progress still wants the runs.
            with contextlib.suppress(OSError):
                click.echo(f"{tally.stage}{place}: {status}", err=True)


@contextlib.contextmanager
def _live_bar() -> Iterator[Observer]:
    from rich import progress as bars
    from rich.console import Console

    stage, status = (
        bars.TextColumn(t, markup=False) for t in ("{task.description}", "{task.fields[status]}")
    )
    with bars.Progress(
        stage, bars.BarColumn(20), status, console=Console(stderr=True), transient=True
    ) as bar:
        task, pace = bar.add_task("Checking the study", total=None, status=""), _Pace()

        def show(tally: Tally) -> None:
            dealt = tally.stored + tally.made + tally.skipped
            name = f"{tally.stage} on {tally.executor}" if tally.executor else tally.stage
            bar.update(
                task, description=name, total=tally.planned, completed=dealt, status=pace.status(tally)
            )

        yield show
