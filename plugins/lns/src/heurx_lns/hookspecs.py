"""The hooks through which other packages extend large neighbourhood search."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_destroy_operators() -> list[Entry]:
    """Ways to take elements out of a solution: components that build a `heurx_lns.Destroy`."""


@hookspec
def heurx_repair_operators() -> list[Entry]:
    """Ways to put them back: components that build a `heurx_lns.Repair`."""
