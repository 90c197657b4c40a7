"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl(optionalhook=True)
def heurx_executors() -> list[Entry]:
    return [Entry("dask", "heurx_dask.executor:DaskExecutor", "The workers of a Dask distributed cluster.")]
