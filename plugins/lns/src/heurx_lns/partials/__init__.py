"""Removal and insertion for problems that can only evaluate whole solutions."""

import numpy as np

from heurx import InputError, PartialSolution, Scene

from .orders import EvaluatedLists
from .values import EvaluatedAmounts, EvaluatedGenes, EvaluatedLabels


def evaluated_partial(scene: Scene) -> PartialSolution:
    encoding = scene.instance.encoding
    shared = scene.run, encoding.row(), encoding.row(), np.zeros(encoding.size, np.bool_)
    if encoding.name in ("lists", "permutation"):
        items, optional = getattr(encoding, "items", encoding.size), getattr(encoding, "optional", False)
        return EvaluatedLists(*shared, items, optional, encoding.row(), encoding.row())
    choices = np.zeros(encoding.size)
    if encoding.name in ("reals", "ordered-integers"):
        bounds = encoding.low, encoding.high, encoding.widths()
        return EvaluatedAmounts(*shared, choices, *bounds, encoding.name != "reals")
    if encoding.name in ("bits", "integers"):
        return EvaluatedLabels(*shared, choices, getattr(encoding, "count", 2))
    if genes := encoding.genes(scene):
        return EvaluatedGenes(*shared, choices, genes, encoding.row(), encoding.row())
    raise InputError(
        f"lns cannot take elements out of the encoding {encoding.name!r}",
        "define genes on the encoding or partial on the instance, or choose another search",
    )
