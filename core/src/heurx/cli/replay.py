"""`heurx replay`."""

from pathlib import Path
from typing import Any

import click

import heurx
from heurx.cli.output import Outputs, output_options


@click.command("replay")
@click.argument("run_file", type=click.Path(path_type=Path))
@click.option("--instance", metavar="FILE", help="Where the instance is now, if it has moved.")
@click.option("--problem", metavar="FILE.py:NAME", help="The problem, if it came from a local file.")
@output_options
def command(
    run_file: Path, instance: str | None, problem: str | None, as_json: bool, quiet: bool, output: Path | None
) -> None:
    """Repeat a saved run, move for move, and fail unless the outcome is the same."""
    outputs = Outputs(as_json, quiet, output)
    outputs.check(inputs=[run_file, instance, *heurx.code_files(problem)])

    def repeat(show: Any) -> "heurx.Result":
        with outputs.guarding_what_is_read():
            return heurx.replay(run_file, instance=instance, problem=problem, observer=show)

    outputs.perform(repeat, None)
