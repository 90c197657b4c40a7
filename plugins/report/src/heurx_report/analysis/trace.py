"""A run's trace as arrays."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Trace(NamedTuple):
    """Costs are in the problem's own sense. It is empty if the run found nothing feasible."""

    seconds: Floats
    iterations: Floats
    evaluations: Floats
    current: Floats
    best: Floats


def trace_of(columns: Mapping[str, ArrayLike]) -> Trace:
    trace = Trace(*(np.asarray(columns[name], np.float64) for name in Trace._fields))
    # Rows that share a moment come in any order.
    rises = len(trace.best) and trace.best[-1] > trace.best[0]
    return trace._replace(best=(np.maximum if rises else np.minimum).accumulate(trace.best))
