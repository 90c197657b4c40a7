"""Decides when a run has hung."""

import time
from typing import NamedTuple

from heurx_study.execution.jobs import Job

PULSE_SECONDS = 0.1
SILENCE_SECONDS = 120.0
OVERRUN_SECONDS = 30.0
COMPILING_SECONDS = 1800.0
# A longer gap between two looks means that the study or the machine was suspended.
_LONGEST_STEP = 1.0


class Pulse(NamedTuple):
    """What a busy worker is doing. `overhead` is compiling and the like."""

    overhead: bool
    evaluations: int


class Watch:
    """Allows the study's timeout; else a time limit twice over and a margin; else a long silence."""

    def __init__(self, job: Job) -> None:
        time_limit = job.budget.get("time_limit")
        self._allowed = job.timeout or (time_limit and 2 * time_limit + OVERRUN_SECONDS)
        # An outside solver reports no evaluations, so it is always silent.
        self._allowed = self._allowed or (SILENCE_SECONDS if job.solver else None)
        self._last, self._looked = Pulse(overhead=False, evaluations=0), time.monotonic()
        self._running = self._silent = self._compiling = 0.0

    def complaint(self, pulse: Pulse | None) -> str | None:
        now = time.monotonic()
        step, self._looked = min(now - self._looked, _LONGEST_STEP), now
        if pulse and pulse.evaluations != self._last.evaluations:
            self._silent = 0.0
        self._last = pulse or self._last
        if self._last.overhead:
            self._compiling += step
        else:
            self._running, self._silent = self._running + step, self._silent + step
        if self._compiling > COMPILING_SECONDS:
            return f"it was still importing or compiling after {COMPILING_SECONDS:g} s"
        if self._allowed:
            return (
                f"it was still running after {self._allowed:g} s" if self._running > self._allowed else None
            )
        return f"it made no evaluation in {SILENCE_SECONDS:g} s" if self._silent > SILENCE_SECONDS else None
