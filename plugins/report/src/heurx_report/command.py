"""`heurx report`."""

from pathlib import Path
from typing import Any

import click

from heurx.cli.output import click_options
from heurx_report.settings import Settings


@click.command("report", params=click_options(Settings))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--output", type=click.Path(path_type=Path), help="The page to write. Default: DIR/report.html."
)
def command(folder: Path, output: Path | None, **options: Any) -> None:
    """Write a study's report: one HTML page that needs no other file, and its figures.

    DIR is the output folder of `heurx study run` or `heurx tune`, finished or not.
    """
    from heurx_report.reporting import report

    click.echo(report(folder, output, **options))
