"""`heurx plugins`."""

import json

import click

from heurx.composition.inventory import inventory


@click.command("plugins")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """List the distributions, their components, and what failed to load."""
    found = inventory()
    if as_json:
        click.echo(json.dumps(found))
        return
    page = click.HelpFormatter(max_width=120)
    with page.section("Distributions"):
        page.write_dl([(d["name"], d["version"]) for d in found["distributions"]])
    for kind in dict.fromkeys(component["kind"] for component in found["components"]):
        with page.section(kind.capitalize()):
            page.write_dl([_row(component) for component in found["components"] if component["kind"] == kind])
    if found["failed"]:
        with page.section("Failed to load"):
            page.write_dl([(failure["distribution"], failure["error"]) for failure in found["failed"]])
    if found["clashes"]:
        with page.section("Clashes"):
            page.write_text("\n\n".join(found["clashes"]))
    click.echo(page.getvalue(), nl=False)


def _row(component: dict[str, str]) -> tuple[str, str]:
    fits = f" ({component['fits']})" if component["fits"] else ""
    return component["name"] + fits, f"{component['summary']} [{component['distribution']}]"
