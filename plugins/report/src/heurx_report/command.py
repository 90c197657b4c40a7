"""`heurx report`."""

from pathlib import Path
from typing import Any, get_args

import click

from heurx.options import Option, options_of
from heurx_report.settings import Settings


def _as_click(option: Option) -> click.Option:
    """`Settings` parses and checks the values, so that the command and the API refuse alike."""
    kinds = get_args(option.kind)
    metavar = f"[{'|'.join(kinds)}]" if option.default else "NAME" if str in kinds else "NUMBER"
    default = f"  [default: {option.default}]" if option.default else ""
    return click.Option(["--" + option.name.replace("_", "-")], metavar=metavar, help=option.help + default)


@click.command("report", params=[_as_click(option) for option in options_of(Settings).values()])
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
