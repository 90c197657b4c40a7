"""The hook through which other plugins say where runs are made."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_executors() -> list[Entry]:
    """Places to run a study: classes that take `heurx_study.Resources` and follow `heurx_study.Executor`."""
