"""The hook that this plugin adds."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_knapsack_overloads() -> list[Entry]:
    """Ways to treat an overloaded knapsack: components that set the guide of a `Packing`, and build to it."""
