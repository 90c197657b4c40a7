"""The hooks through which other packages extend the genetic algorithm."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_selections() -> list[Entry]:
    """Ways to choose parents: components that build a `heurx_ga.Selection`."""


@hookspec
def heurx_replacements() -> list[Entry]:
    """Ways for children to enter the population: components that build a `heurx_ga.Replacement`."""
