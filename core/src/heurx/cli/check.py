"""`heurx check`."""

import itertools
import json
import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

import heurx
from heurx.cli.choices import ROLE, parse_setting, role_options
from heurx.cli.output import quoted
from heurx.errors import CompileError, ContractError

if TYPE_CHECKING:
    from heurx.checks.suite import Check

FAILED = 1


@click.command("check", params=[*role_options()])
@click.option("--problem", metavar="NAME", required=True, help="A registered problem, or FILE.py:NAME.")
@click.option("--instance", metavar="FILE", help="A small one is best; by default, the built-in one.")
@click.option("--set", "settings", metavar="ROLE.OPTION=VALUE", multiple=True, help="See `heurx describe`.")
@click.option("--seed", type=click.IntRange(0, 2**64 - 1), default=0, help="Another tries other cases.")
@click.option("--compile/--no-compile", default=True, help="Also compile, compare and time; takes seconds.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    problem: str,
    instance: str | None,
    settings: tuple[str, ...],
    seed: int,
    compile: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Test components against the contracts of their roles.

    It checks the problem and the components that are named; if none is, all that were written for the
    problem. The status is 1 if a check fails.
    """
    roles = {name.removeprefix(ROLE): choice for name, choice in given.items() if choice is not None}
    options = dict(map(parse_setting, settings))
    checks = heurx.checks_for(
        problem, instance=instance, seed=seed, compile=compile, options=options, **roles
    )
    findings = list(_findings(checks) if as_json else _printed(_findings(checks)))
    failures = sum(finding["status"] == "failed" for finding in findings)
    if as_json:
        click.echo(json.dumps({"passed": not failures, "checks": findings}))
    elif failures:
        named = {"problem": problem, "instance": instance, **roles, "seed": seed}
        words = [f"--{name.replace('_', '-')}={value}" for name, value in named.items() if value is not None]
        again = " ".join(
            map(quoted, ["heurx", "check", *words, *(f"--set={setting}" for setting in settings)])
        )
        click.echo(f"\n{failures} failed. For the same cases again: {again}")
    else:
        click.echo(f"\nAll {sum(finding['status'] == 'ok' for finding in findings)} checks passed.")
    click.get_current_context().exit(FAILED if failures else 0)


def _findings(checks: Iterable["Check"]) -> Iterator[dict[str, str]]:
    """One fault breaks many promises, so whatever depends on a component that failed is left out."""
    failed: set[str] = set()
    for check in checks:
        name = str(check.subject)
        if name in failed or (failed and check.in_a_run) or any(f.startswith("problem ") for f in failed):
            continue
        about = {"subject": name + ", in runs" * check.in_a_run, "promise": check.promise}
        try:
            remark = check()
        except (ContractError, CompileError) as error:
            failed.add(name)
            yield about | {"status": "failed", "remark": str(error).removeprefix(f"{name}: ")}
        else:
            status = "skipped" if remark.startswith("skipped: ") else "ok"
            yield about | {"status": status, "remark": remark.removeprefix("skipped: ")}


def _printed(findings: Iterable[dict[str, str]]) -> Iterator[dict[str, str]]:
    for subject, group in itertools.groupby(findings, lambda found: found["subject"]):
        click.echo(subject)
        for found in group:
            if found["status"] == "failed":
                click.echo(f"  FAILED   {found['promise']}\n{textwrap.indent(found['remark'], ' ' * 11)}")
            else:
                click.echo(
                    f"  {found['status']:8} {found['promise']}"
                    + f" ({found['remark']})" * bool(found["remark"])
                )
            yield found
