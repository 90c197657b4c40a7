"""Tells from a trace whether a walk went round in circles."""

import numpy as np

from heurx_study.store.packing import Trace

_FEW_COSTS, _FEWEST_SAMPLES = 0.25, 12


def cycles(trace: Trace) -> bool:
    """Whether the walk, after its last improvement, kept to few costs."""
    late = trace["current"][trace["best"] == trace["best"][-1]] if len(trace["best"]) else trace["current"]
    late = late[len(late) // 2 :]
    return len(late) >= _FEWEST_SAMPLES and len(np.unique(late)) <= _FEW_COSTS * len(late)
