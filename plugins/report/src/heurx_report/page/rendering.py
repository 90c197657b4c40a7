"""Joins the sections into one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from functools import cache

import jinja2

from heurx.cli.output import printable
from heurx_report.page.blocks import MOST_ROWS, Block


def page(title: str, sections: Mapping[str, Sequence[Block]], svgs: Mapping[str, bytes]) -> str:
    """Figures are images, not inline SVG, so that nothing in one can act on the page."""
    images = {name: base64.b64encode(svg).decode() for name, svg in svgs.items()}
    return _template().render(title=title, sections=sections, images=images, most_rows=MOST_ROWS)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("heurx_report.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["printable"] = printable
    return environment.get_template("report.html")
