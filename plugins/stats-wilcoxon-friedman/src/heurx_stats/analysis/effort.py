"""Whether algorithms that made equally many evaluations took equally long."""

import numpy as np

from heurx.errors import InputError
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.runs import Runs
from heurx_stats.methods.ranks import Floats

_EQUAL, _VERY_UNEQUAL = 1.25, 2.0
# Shorter times say more about the clock than about the algorithm.
_MEASURABLE_SECONDS = 0.005


def unequal_times(runs: Runs) -> dict[str, float]:
    """Each algorithm's mean time on the instances where evaluations were equal; empty if those are alike."""
    evaluations, seconds = _means(runs, "evaluations"), _means(runs, *usual.TIME)
    counted = np.flatnonzero(~np.isnan(evaluations + seconds).all(axis=0))
    if len(counted) < 2:
        return {}
    evaluations, seconds = evaluations[:, counted], seconds[:, counted]
    equal = (evaluations.max(axis=1) <= _EQUAL * evaluations.min(axis=1)) & (seconds > 0).all(axis=1)
    if not equal.any():
        return {}
    means = seconds[equal].mean(axis=0)
    if means.max() < max(_VERY_UNEQUAL * means.min(), _MEASURABLE_SECONDS):
        return {}
    return {runs.algorithms.names[index]: float(mean) for index, mean in zip(counted, means, strict=True)}


def _means(runs: Runs, *names: str) -> Floats:
    """A row for each instance and a column for each algorithm; NaN where the table does not say."""
    shape = len(runs.instances.names), len(runs.algorithms.names)
    totals, counts = np.zeros(shape), np.zeros(shape)
    try:
        values = runs.numbers(runs.table.column(*names))
    except InputError:
        return np.full(shape, np.nan)
    np.add.at(totals, (runs.instances.codes, runs.algorithms.codes), values)
    np.add.at(counts, (runs.instances.codes, runs.algorithms.codes), 1)
    return totals / counts
