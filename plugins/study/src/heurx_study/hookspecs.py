"""The hooks through which other plugins extend studies."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_executors() -> list[Entry]:
    """Places to run a study: classes that take `heurx_study.Resources` and follow `heurx_study.Executor`."""


@hookspec
def heurx_study_commands() -> list[Entry]:
    """Click commands that go under `heurx study`, such as a ready protocol."""
