"""The course of a run, in bounded space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from heurx.compiler import Array, compiled, state

# Thinning by two would sample a cycle of two or four moves at one phase, and show it as frozen.
_SAMPLES, _THINNING = 300, 3
# Improvements within 4% of each other's evaluation counts share a row, so 2**63 of them fit in these.
_SPACING, _IMPROVEMENTS = 1.04, 1200
COLUMNS = ("seconds", "iterations", "evaluations", "current", "best")


@compiled
class Trace:
    """Rows of iterations, evaluations, current and best: evenly spaced samples, and improvements."""

    samples: Array
    improvements: Array
    sampled: int = state(0)
    improved: int = state(0)
    stride: int = state(1)
    next_sample: int = state(0)
    next_improvement: float = state(0.0)

    def sample(self, iterations: int, evaluations: int, current: float, best: float) -> None:
        if self.sampled == len(self.samples):
            self.sampled //= _THINNING
            self.stride *= _THINNING
            for row in range(self.sampled):
                for column in range(4):
                    self.samples[row, column] = self.samples[_THINNING * row, column]
        self._write(self.samples, self.sampled, iterations, evaluations, current, best)
        self.sampled += 1
        self.next_sample = iterations + self.stride

    def improvement(self, iterations: int, evaluations: int, best: float) -> None:
        if evaluations >= self.next_improvement:
            self.improved += 1
            self.next_improvement = _SPACING * evaluations + 0.5
        self._write(self.improvements, self.improved - 1, iterations, evaluations, best, best)

    def _write(self, rows: Array, row: int, iterations: int, count: int, current: float, best: float) -> None:
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = iterations, count, current, best


def new_trace() -> Trace:
    return Trace(np.empty((_SAMPLES, 4)), np.empty((_IMPROVEMENTS, 4)))


def timed_rows(rows: Any, timings: Sequence[tuple[int, float]]) -> Array:
    """The rows with seconds in front, read between the clock's (evaluations, seconds) timings."""
    rows = np.reshape(rows, (-1, 4))
    counts, seconds = np.transpose(timings)
    # Of timings with one count, the first says when the count was reached.
    counts, first = np.unique(counts, return_index=True)
    return np.column_stack([np.interp(rows[:, 1], counts, seconds[first]), rows])


def columns_of(rows: Array, maximize: bool) -> dict[str, list[Any]]:
    """Timed rows, of any number of workers, as one list for each column, in the problem's own sense."""
    rows = rows[np.isfinite(rows).all(axis=1)]
    seconds, iterations, evaluations, current, best = rows[np.lexsort(rows.T[::-1])].T
    sense = -1.0 if maximize else 1.0
    columns = [
        seconds.round(6),
        np.maximum.accumulate(iterations).astype(np.int64),
        np.maximum.accumulate(evaluations).astype(np.int64),
        sense * current + 0.0,
        sense * best + 0.0,
    ]
    return {name: column.tolist() for name, column in zip(COLUMNS, columns, strict=True)}
