"""`heurx describe`."""

import json
from typing import Any

import click

from heurx.composition.inventory import describe


@click.command("describe")
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(name: str, as_json: bool) -> None:
    """Say what a component does, which roles it needs filled, and what options it takes."""
    found = describe(name)
    click.echo(json.dumps(found) if as_json else "\n".join(map(_page, found)).rstrip())


def _page(about: dict[str, Any]) -> str:
    page = click.HelpFormatter(max_width=120)
    fits = f", for {about['fits']}" if about["fits"] else ""
    with page.section(f"{about['name']} ({about['kind']}{fits}; from {about['distribution']})"):
        page.write_text(about["description"] or about["summary"])
    if about["roles"]:
        with page.section("Needs"):
            roles = about["roles"].items()
            page.write_dl(
                [(f"--{role}", f"by default {name or 'what suits the problem'}") for role, name in roles]
            )
    if about["options"]:
        with page.section(f"Options, as in --set {about['name']}.OPTION=VALUE; a problem may preset them"):
            page.write_dl([(option["name"], _explained(option)) for option in about["options"]])
    return page.getvalue()


def _explained(option: dict[str, Any]) -> str:
    default = "auto" if option["default"] is None else json.dumps(option["default"]).strip('"')
    return f"{option['help']} [{option['takes']}; default: {default}]"
