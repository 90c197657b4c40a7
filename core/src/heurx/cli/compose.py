"""`heurx compose`."""

import contextlib
import json
import tomllib
from pathlib import Path
from typing import Any

import click

import heurx
from heurx.cli.choices import ROLE, parse_setting, role_options
from heurx.cli.output import Outputs, output_options
from heurx.errors import InputError
from heurx.options import configure, options_of, values_of
from heurx.plugins import installed
from heurx.protocols.budget import Budget

_CONFIG_VERSION = 1


class _ComposeCommand(click.Command):
    """Has an option for each role that any plugin registers, and for each limit of a budget."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "heurx.options" not in ctx.meta:
            limits = [
                click.Option([f"--{name.replace('_', '-')}"], metavar="N", help=limit.help)
                for name, limit in options_of(Budget).items()
            ]
            own = super().get_params(ctx)
            ctx.meta["heurx.options"] = [*own[:2], *role_options(), *own[2:5], *limits, *own[5:]]
        return list(ctx.meta["heurx.options"])


@click.command("compose", cls=_ComposeCommand)
@click.option("--problem", metavar="NAME", help="A registered problem, or FILE.py:NAME.")
@click.option("--instance", metavar="FILE", help="A file or a generator; by default, the built-in one.")
@click.option("--set", "settings", metavar="ROLE.OPTION=VALUE", multiple=True, help="See `heurx describe`.")
@click.option("--preset", metavar="NAME", help="textbook gives the plain method, with no tuning or extras.")
@click.option("--config", type=click.Path(path_type=Path), help="A TOML file of roles and options.")
@click.option("--seed", type=int, help="Fixes every random choice; by default, a new one.")
@click.option("--start", metavar="FILE", help="A solution or run file to start from, or a list: A,C,B.")
@click.option("--workers", type=int, default=1, show_default=True, help="Cores to use.")
@click.option("--check", is_flag=True, help="Verify every delta by full evaluation; slow.")
@click.option("--steps", type=int, default=0, metavar="N", help="Show the first N iterations.")
@click.option("--dry-run", is_flag=True, help="Print each role and option with its source, and stop.")
@click.option("--save-solution", type=click.Path(path_type=Path), help="Write it in the problem's format.")
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the run, as PNG, SVG or PDF.")
@output_options
def command(
    problem: str | None,
    instance: str | None,
    settings: tuple[str, ...],
    preset: str | None,
    config: Path | None,
    dry_run: bool,
    save_solution: Path | None,
    plot: Path | None,
    as_json: bool,
    quiet: bool,
    output: Path | None,
    **given: Any,
) -> None:
    """Join a problem to a search, and run it.

    A role that is left out gets a default that suits the problem and the search. With no limit, the run
    takes a few seconds. Ctrl-C ends it early, with the best solution so far.
    """
    limits = {name: value for name in options_of(Budget) if (value := given.pop(name)) is not None}
    budget = configure(Budget(), limits, "")
    roles = {name.removeprefix(ROLE): given.pop(name) for name in list(given) if name.startswith(ROLE)}
    chosen = {
        name: value
        for name, value in {"problem": problem, "preset": preset, **roles}.items()
        if value is not None
    }
    stored = _read_config(config) if config else {}
    arguments: dict[str, Any] = (
        stored | chosen | {"options": stored.get("options", {}) | dict(map(parse_setting, settings))}
    )
    if "problem" not in arguments:
        problems = ", ".join(found.entry.name for found in installed().entries("heurx_problems"))
        raise InputError("no problem is given", f"add --problem, with one of {problems or 'your own'}")
    outputs = Outputs(as_json, quiet, output, save_solution, plot)
    outputs.check(inputs=[instance, config, given["start"]])
    from heurx.cli.progress import compiling_shown

    with contextlib.nullcontext() if quiet else compiling_shown(), outputs.guarding_what_is_read():
        composition = heurx.compose(instance=instance, **arguments)
    outputs.check(inputs=heurx.code_files(arguments["problem"]))
    if dry_run:
        from heurx.cli.summary import plan_summary

        plan = composition.dry_run(budget)
        click.echo(json.dumps(plan) if as_json else plan_summary(plan))
    else:
        outputs.perform(
            lambda show: composition.run(**values_of(budget), **given, observer=show), composition
        )


def _read_config(path: Path) -> dict[str, Any]:
    from heurx.files import read_text

    text = read_text(path)
    try:
        stored = {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}", "give a TOML file of roles and an [options] table") from None
    if (version := stored.pop("format_version", _CONFIG_VERSION)) != _CONFIG_VERSION:
        raise InputError(f"{path} has format version {version!r}, not {_CONFIG_VERSION}", "upgrade heurx")
    known = {"problem", "preset", *(role.replace("-", "_") for role in installed().roles)}
    for key, value in stored.items():
        if not (isinstance(value, dict) if key == "options" else key in known and isinstance(value, str)):
            raise InputError(
                f"{path}: {key} = {value!r} is not a role with a name", "see `heurx compose --help`"
            )
    if ".py:" in stored.get("problem", "") and not click.get_current_context().params["problem"]:
        raise InputError(
            f"{path} names a Python file, which a data file may not run", "give it with --problem"
        )
    return stored
