"""A launch as the commands show it: its progress, and then its counts and findings."""

import contextlib
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import click

from heurx.cli.output import Show, printable, progress_display, terminating_as_ctrl_c
from heurx_study.cli.common import say_findings
from heurx_study.cli.status import say_counts
from heurx_study.running.campaign import Observer, Tally
from heurx_study.store.reader import Study

_FIRST_LINE_SECONDS, _LONGEST_GAP_SECONDS = 5.0, 300.0


@contextlib.contextmanager
def shown_launch(folder: Path, quiet: bool) -> Iterator[Observer | None]:
    try:
        with terminating_as_ctrl_c(), contextlib.nullcontext() if quiet else progress_display() as show:
            yield _Observer(show) if show else None
    except KeyboardInterrupt:
        click.echo("The finished runs are stored; the same command goes on from there.", err=True)
        raise
    with Study(folder) as study:
        done = say_counts(study)["done"]
        say_findings(study.findings)
    if not done:
        raise SystemExit(1)


class _Observer:
    """Logs ever fewer lines, so that a long study leaves a short log."""

    def __init__(self, show: Show) -> None:
        self._show, self._stage, self._began, self._due, self._gap = show, "", 0.0, 0.0, _FIRST_LINE_SECONDS

    def __call__(self, tally: Tally) -> None:
        now, dealt = time.monotonic(), tally.stored + tally.made + tally.skipped
        status = f"{dealt:,} of {tally.planned:,} runs" + f", {tally.failed:,} failed" * bool(tally.failed)
        if tally.made <= 1:
            # The first run is left out of the pace, as it waits for start-up and compiling.
            self._began = now
        else:
            left = (now - self._began) / (tally.made - 1) * max(0, tally.planned - dealt)
            status += f", {timedelta(seconds=round(left))} left"
        if logged := tally.stage != self._stage or now >= self._due:
            self._stage, self._due = tally.stage, now + self._gap
            self._gap = min(_LONGEST_GAP_SECONDS, 1.2 * self._gap)
        title = f"{tally.stage} on {tally.executor}" if tally.executor else tally.stage
        self._show(printable(title), status, dealt / max(1, tally.planned), logged)
