"""Options and output that the commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from heurx.cli.output import printable
from heurx.errors import InputError

if TYPE_CHECKING:
    from heurx_study.store.records import Finding

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
problem_option = click.option("--problem", metavar="FILE.py:NAME", help="A problem from a local file.")


def _by_name(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    solvers: dict[str, str] = {}
    for text in given:
        name, equals, solver = text.partition("=")
        if not equals or name in solvers:
            problem = f"the solver {name} is given twice" if equals else f"--solver {text!r} has no name"
            raise InputError(problem, 'write --solver "NAME=COMMAND {instance} {seed}" once for each')
        solvers[name] = solver
    return solvers


solver_option = click.option(
    "--solver",
    "solvers",
    metavar="NAME=COMMAND",
    multiple=True,
    callback=_by_name,
    help="An outside solver: a command with {instance}, {seed} and {time_limit}, or FILE.py:FUNCTION.",
)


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
