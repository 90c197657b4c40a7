"""Leaves a short run of a plain Python function uncompiled: the walk is the same, without the wait."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from heurx.compiler.routines import interpreted_here
from heurx.engine.plan import Stage
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance

# What a search does in Python for one evaluation, apart from the function: a fixed part, and a part
# for each value that a crossover visits. Reals also multiply by a matrix, up to a size.
_SECONDS, _PER_VALUE, _PER_PAIR_OF_REALS, _LARGEST_MATRIX = 40e-6, 1e-6, 0.2e-6, 200
_LONGEST_RUN, _SHARE_OF_A_TIME_LIMIT = 0.6, 0.02
_MOST_CALLS_FROM_NUMPY = 1000


class _Allowance:
    """Once a process has spent in Python what compiling would take, compiling pays for the runs to come."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._lock = seconds, threading.Lock()

    def take(self, seconds: float) -> bool:
        with self._lock:
            granted = seconds <= self.seconds
            self.seconds -= seconds if granted else 0
            return granted


_allowance = _Allowance(2.0)


@contextmanager
def uncompiled_if_short(
    instance: Instance, stages: Sequence[Stage], budget: Budget, workers: int
) -> Iterator[None]:
    short = instance.priced_in_python and workers == 1 and budget.max_evaluations is not None
    if all(getattr(stage.roles["search"][0].component, "in_numpy", False) for stage in stages):
        # Such a search is as quick either way, and leaves only a few of the run's own methods to compile.
        short = short and (budget.max_evaluations or 0) <= _MOST_CALLS_FROM_NUMPY
    elif short:
        seconds = (budget.max_evaluations or 0) * _seconds_per_evaluation(instance)
        longest = min(_LONGEST_RUN, _SHARE_OF_A_TIME_LIMIT * (budget.time_limit or float("inf")))
        short = seconds <= longest and _allowance.take(seconds)
    with interpreted_here() if short else nullcontext():
        yield


def _seconds_per_evaluation(instance: Instance) -> float:
    size = instance.encoding.size
    has_matrix = instance.encoding.row().dtype.kind == "f" and size <= _LARGEST_MATRIX
    return _SECONDS + _PER_VALUE * size + _PER_PAIR_OF_REALS * size**2 * has_matrix
