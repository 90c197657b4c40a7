"""`heurx study`. Commands import what they need, so that help is quick."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import click

import heurx_study
from heurx.errors import InputError
from heurx.plugins import installed
from heurx_study.cli.common import PATH, execution_options, problem_option, say, say_findings, solver_option

_COMMANDS = "heurx_study_commands"
_launch = click.option("--launch", type=int, help="An earlier launch, by its number; by default, the latest.")


class _WithPlugins(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *(found.entry.name for found in installed().entries(_COMMANDS))})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in (known := self.list_commands(ctx)):
            raise installed().missing(cmd_name, known, "command")
        return self.commands.get(cmd_name) or installed().find(_COMMANDS, cmd_name).load()


@click.group("study", cls=_WithPlugins)
def command() -> None:
    """Run, resume, inspect and export a study."""


@command.command()
@click.argument("study_file", type=PATH)
@click.option("--output", type=PATH, help="The study's folder.")
@click.option("--dry-run", is_flag=True, help="Check everything and count the runs, but make none.")
@problem_option
@solver_option
@execution_options
def run(study_file: Path, output: Path | None, dry_run: bool, quiet: bool, **execution: Any) -> None:
    """Make the runs of STUDY_FILE that the output folder lacks."""
    if dry_run:
        count = heurx_study.count_runs(
            study_file, output, problem=execution["problem"], solvers=execution["solvers"]
        )
        product = f"{count.instances} instances x {count.variants} variants x {count.seeds} seeds"
        say(f"{count.runs} runs: {product}.")
        if output:
            say(f"{count.runs - count.stored} of them are not yet in {output}.")
        if count.seconds:
            say(f"The time limits of those to be made add up to {count.seconds:,.0f} s on one core.")
        return
    if output is None:
        raise InputError("the study has no folder", "add --output DIR")
    with heurx_study.shown_launch(output, quiet) as observer:
        heurx_study.run_study(study_file, output, observer=observer, **execution).close()


@command.command()
@click.argument("folder", type=PATH)
@_launch
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(folder: Path, launch: int | None, as_json: bool) -> None:
    """Say how far the study in FOLDER is, and what failed. It may be running."""
    from heurx_study.cli.status import say_counts, say_variants, status_of

    with heurx_study.Study(folder, launch) as study:
        if as_json:
            click.echo(json.dumps(status_of(study)))
            return
        about = study.launch
        place = f", on {about.executor}" if about.executor else ""
        what = f"{about.problem} {about.kind}, started {about.started}{place}"
        say(f"Launch {about.number} of {len(study.launches)}: {what}.")
        say_counts(study)
        say_variants(study)
        say_findings(study.findings)


@command.command()
@click.argument("folder", type=PATH)
@click.option("--format", "form", type=click.Choice(["csv", "json", "ioh"]), default="csv", show_default=True)
@click.option("--output", type=PATH, help="A file in place of standard output; for ioh, a new folder.")
@click.option("--phase", type=click.Choice(["main", "tuning"]), help="Only the runs that judge, or choose.")
@_launch
def export(folder: Path, form: str, output: Path | None, phase: Any, launch: int | None) -> None:
    """Print a row for each run of the study in FOLDER, failures included, or write it for IOHanalyzer."""
    from heurx.files import check_writable, write_atomically
    from heurx_study.store import tables

    write = tables.write_csv if form == "csv" else tables.write_json
    with heurx_study.Study(folder, launch) as study:
        if pending := study.planned(phase) - len(study.runs(phase)):
            click.echo(f"Warning: {pending:,} planned runs are not made yet.", err=True)
        if form == "ioh":
            output = output or study.folder / "ioh"
            say(f"{output}: {heurx_study.export_ioh(study, output, phase or 'main'):,} runs.")
            return
        table = tables.columns(study, phase)
        if output:
            check_writable(output, study.inputs())
            write(table, text := io.StringIO())
            write_atomically(output, text.getvalue())
            return
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        write(table, sys.stdout)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the table: {error.strerror}", "make room on the disk") from None


@command.command()
@click.argument("folder", type=PATH)
@click.argument("run_id", type=click.IntRange(1, 2**63 - 1))
@click.option("--instance", metavar="FILE", help="Where the instance is now, if it has moved.")
@problem_option
@click.option("--output", type=PATH, help="Write a run file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def replay(
    folder: Path, run_id: int, instance: str | None, problem: str | None, output: Path | None, as_json: bool
) -> None:
    """Repeat a stored run, move for move, and fail unless the outcome is the same."""
    from heurx import code_files
    from heurx.cli.output import Outputs

    outputs = Outputs(as_json, True, output)
    with heurx_study.Study(folder) as study:
        outputs.check(inputs=[*study.inputs(), instance, *code_files(problem)])
        outputs.deliver(study.replay(run_id, instance, problem))


@command.command("import")
@click.argument("folder", type=PATH)
@click.argument("results", type=PATH)
def import_(folder: Path, results: Path) -> None:
    """Add finished RESULTS to the study in FOLDER, marked as imported.

    RESULTS is a table with the columns instance, algorithm, seed and objective, and optionally seconds.
    """
    say(f"{folder}: imported {heurx_study.import_results(folder, results):,} new results from {results}.")
