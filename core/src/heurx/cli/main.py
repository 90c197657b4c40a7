"""The `heurx` command."""

import atexit
import gc
import io
import os
import sys
import warnings
from typing import Any

import click

from heurx.errors import HeurxError, close_to
from heurx.plugins import installed

_COMMANDS = "heurx_commands"
BAD_INPUT, INTERRUPTED = 2, 130


class _RegisteredCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys(found.entry.name for found in installed().entries(_COMMANDS)))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = installed().find(_COMMANDS, cmd_name, label="command").load()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(r.entry.name, r.entry.summary) for r in installed().entries(_COMMANDS)])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            # click counts the dashes as a likeness, and so takes --verbose for --diversifier.
            names = [name.lstrip("-") for name in error.possibilities or ()]
            close = [f"--{name}" for name in close_to(error.option_name.lstrip("-"), names)]
            raise click.NoSuchOption(error.option_name, possibilities=close, ctx=error.ctx) from None
        except HeurxError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except MemoryError:
            click.echo("Error: out of memory\nFix: use a smaller instance or smaller options", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_RegisteredCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="heurx")
def heurx() -> None:
    """Metaheuristics composed from plugins and compiled into one loop."""


def main() -> None:
    # Idle BLAS threads spin for a while after they start, on a core that a search could use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and the compiler make millions of objects that stay, and each collection would visit them all.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    heurx(prog_name="heurx")
