"""Options and output that the commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from heurx.cli.output import printable

if TYPE_CHECKING:
    from heurx_study.store.records import Finding

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
problem_option = click.option("--problem", metavar="FILE.py:NAME", help="A problem from a local file.")


def execution_options(command: F) -> F:
    options = [
        click.option("--workers", type=int, help="Local processes; by default, one for each core."),
        click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, or its scheduler file."),
        click.option("--executor", metavar="NAME", help="Another plugin's executor."),
        click.option("--retry-failed", is_flag=True, help="Try again what failed, hung or crashed."),
        click.option("--quiet", "-q", is_flag=True, help="Show no progress."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def say(line: str) -> None:
    click.echo("\n".join(map(printable, line.split("\n"))))


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    grid = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    for row in grid:
        say("  " + "  ".join(map(str.ljust, row, widths)).rstrip())


def say_findings(findings: Iterable["Finding"]) -> None:
    for finding in findings:
        say("\n  ".join([f"\n{finding.title}", *finding.sentences]))
        if finding.rows:
            say_table(finding.header, finding.rows)
