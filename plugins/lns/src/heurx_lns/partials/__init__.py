"""Removal and insertion for problems that can only evaluate whole solutions."""

import numpy as np

from heurx import PartialSolution, Scene

from .orders import EvaluatedLists
from .values import EvaluatedLabels, EvaluatedReals

ENCODINGS = ("lists", "permutation", "integers", "bits", "reals")


def evaluated_partial(scene: Scene) -> PartialSolution:
    encoding = scene.instance.encoding
    shared = scene.run, encoding.row(), encoding.row(), np.zeros(encoding.size, np.bool_)
    if encoding.name in ("lists", "permutation"):
        items, optional = getattr(encoding, "items", encoding.size), getattr(encoding, "optional", False)
        return EvaluatedLists(*shared, items, optional, encoding.row(), encoding.row())
    if encoding.name == "reals":
        bounds = encoding.low, encoding.high, encoding.widths()
        return EvaluatedReals(*shared, np.zeros(encoding.size), *bounds)
    low, high = (0, 1) if encoding.name == "bits" else (getattr(encoding, "low", 0), encoding.count - 1)
    return EvaluatedLabels(*shared, np.zeros(encoding.size), low, high + 1)
