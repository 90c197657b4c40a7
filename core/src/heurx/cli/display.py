"""Where progress is shown: a live bar on a terminal, and plain lines otherwise. Both use standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

Show = Callable[[str, str, float | None, bool], None]
"""Takes a title, a status, the share that is done, and whether this is worth a line in a log."""


@contextmanager
def progress_display() -> Iterator[Show]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield _write_line
        return
    from rich import progress as bars
    from rich.console import Console

    name, status = (
        bars.TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[status]}")
    )
    with bars.Progress(name, bars.BarColumn(20), status, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None, status="")
        yield lambda title, text, share, _: bar.update(
            task, description=title, total=None if share is None else 1.0, completed=share, status=text
        )


def _write_line(title: str, status: str, share: float | None, logged: bool) -> None:
    # A reader who has stopped listening to progress still wants the result.
    with suppress(OSError):
        if logged:
            click.echo(f"{title}: {status}", err=True)
