"""`heurx study course`."""

from pathlib import Path
from typing import Any

import click

import heurx_course
import heurx_study


@click.command("course")
@click.argument("instances", nargs=-1)
@click.option("--problem", required=True, metavar="NAME", help="tsp or knapsack.")
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The study's folder.")
@click.option("--seeds", type=int, help="Runs of each configuration on each instance.")
@click.option("--effort", type=float, default=1.0, show_default=True, help="Multiplies every run's length.")
@heurx_study.execution_options
def command(instances: tuple[str, ...], problem: str, output: Path, quiet: bool, **options: Any) -> None:
    """Run the course protocol on INSTANCES (files or generators), or on generated ones.

    It studies the factors of annealing, tabu search and a genetic algorithm on 30% of the instances, applies
    the winners to the rest, from random and from GRASP starts, and answers the protocol's questions.
    """
    with heurx_study.shown_launch(output, quiet) as observer:
        heurx_course.run_course(problem, output, instances, observer=observer, **options).close()
