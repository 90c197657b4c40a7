"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_searches() -> list[Entry]:
    return [
        Entry("cma-es", "heurx_cma_es:CmaEs", "Covariance matrix adaptation evolution strategy."),
        Entry("quasi-newton", "heurx_cma_es:QuasiNewton", "BFGS on finite differences, for smooth costs."),
        Entry("coordinate-search", "heurx_cma_es:CoordinateSearch", "A global search along each axis."),
        Entry("one-plus-lambda", "heurx_cma_es:OnePlusLambda", "Prices a batch of mutants at a time."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_cma_es.presets:default", "What auto runs on numbers, and on batches."),
        Entry("textbook", "heurx_cma_es.presets:textbook", "The textbook form of CMA-ES."),
    ]
