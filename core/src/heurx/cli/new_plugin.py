"""`heurx new-plugin`."""

from pathlib import Path

import click

from heurx.cli.output import quoted
from heurx.scaffold.plugin_files import KINDS, write_plugin


@click.command("new-plugin")
@click.argument("name")
@click.option(
    "--role", type=click.Choice(list(KINDS)), default="problem", show_default=True, help="What it adds."
)
@click.option(
    "--directory", type=click.Path(path_type=Path), help="Holds its pyproject.toml.  [default: heurx-NAME]"
)
def command(name: str, role: str, directory: Path | None) -> None:
    """Write an installable distribution with a working, tested component called NAME, for you to change."""
    written = write_plugin(name, role, directory)
    folder = quoted(str(written[0].parent.absolute()))
    click.echo("".join(f"Wrote {path}\n" for path in written))
    click.echo(f"Next:\n  pip install -e {folder}\n  pytest {folder}\n  {KINDS[role].example(name)}")
