"""What this distribution registers."""

from types import ModuleType

from heurx.plugins import Entry, hookimpl
from heurx_study import hookspecs


@hookimpl
def heurx_hookspecs() -> list[ModuleType]:
    return [hookspecs]


@hookimpl
def heurx_commands() -> list[Entry]:
    return [
        Entry("study", "heurx_study.cli.study:command", "Run, resume, inspect and export a study."),
        Entry("tune", "heurx_study.cli.tune:command", "Tune on some instances, and judge on the rest."),
    ]


@hookimpl
def heurx_executors() -> list[Entry]:
    return [Entry("local", "heurx_study.execution.local:LocalExecutor", "Processes on this machine.")]


@hookimpl(optionalhook=True)
def heurx_result_sources() -> list[Entry]:
    return [Entry("study", "heurx_study.store.tables:comparison_columns", "The runs in a study's folder.")]
