"""`heurx tune`."""

from pathlib import Path
from typing import Any

import click

import heurx_study
from heurx.cli.output import quoted
from heurx_study.cli.common import PATH, execution_options, problem_option, say, solver_option


@click.command("tune")
@click.argument("study_file", type=PATH)
@click.option("--output", type=PATH, required=True, help="The study's folder; it gets best.toml.")
@click.option("--trials", type=int, help="Configurations to try for each algorithm.")
@click.option("--grid", is_flag=True, help="Try just the levels that the file lists, without Optuna.")
@problem_option
@solver_option
@execution_options
def command(study_file: Path, output: Path, grid: bool, quiet: bool, **options: Any) -> None:
    """Tune the algorithms of STUDY_FILE on 30% of its instances, and judge the winners on the rest.

    The same command goes on after an interruption. `heurx compose --config` takes best.toml.
    """
    with heurx_study.shown_launch(output, quiet) as observer:
        tuned = heurx_study.tune(
            study_file, output, method="grid" if grid else None, observer=observer, **options
        )
    winner = tuned.winners[tuned.best]
    use = f"heurx compose --config {quoted(str(tuned.file))} --instance FILE"
    say(f"\n{winner.advice}: {tuned.file if 'solver' in winner.configuration else use}")
