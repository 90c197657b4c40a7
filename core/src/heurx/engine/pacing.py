"""Cuts a run into chunks. An alarm asks the compiled loop to pause, and the pause tells it the time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import thread_time

import attrs

from heurx.compiler import overhead
from heurx.engine.delta_checks import NEVER
from heurx.engine.run import Run
from heurx.engine.signals import Signals

TIME_STEPS = 1024
_SHORTEST_CHUNK, _LONGEST_CHUNK = 0.001, 0.02
_GROWTH = 1.5


@attrs.define
class Chunks:
    """All that the clock did to one worker in one stage, which is all that a replay needs."""

    ticks: list[int] = attrs.field(factory=list)
    time_steps: list[int] = attrs.field(factory=list)
    stop_tick: int | None = None
    stop_reason: str | None = None


class Pacer:
    """Passes the time, and any reason to stop, to one worker's run, and records them."""

    def __init__(self, run: Run, chunks: Chunks, begins: float, ends: float | None) -> None:
        self.run, self.chunks, self.begins, self.ends = run, chunks, begins, ends
        self.stop_reason: str | None = None
        self._stride, self._last_pause = 1.0, (run.ticks, 0.0)

    def pace(self, seconds: float, stop_reason: str | None) -> None:
        self.run.pause_at = self.run.ticks + self._ticks_to_wait()
        if self.ends is not None and seconds >= self.ends:
            stop_reason = stop_reason or "time-limit"
        elif self.ends is not None and self.begins < self.ends:
            step = int(TIME_STEPS * (seconds - self.begins) / (self.ends - self.begins))
            if step > self.run.time_share * TIME_STEPS:
                self._set_time(step)
        self._stop(stop_reason)

    def _ticks_to_wait(self) -> int:
        """Enough for two of the alarm's periods, since a loop that calls Python can starve its thread."""
        (ticks, worked), self._last_pause = self._last_pause, (self.run.ticks, thread_time())
        rate = (self.run.ticks - ticks) / max(1e-9, self._last_pause[1] - worked)
        self._stride = max(1.0, min(_GROWTH * self._stride, 2 * _period(self.ends) * rate))
        return int(self._stride)

    def _set_time(self, step: int) -> None:
        self.run.time_share = step / TIME_STEPS
        self.chunks.ticks.append(self.run.ticks)
        self.chunks.time_steps.append(step)

    def _stop(self, reason: str | None) -> None:
        if reason and self.run.evaluations < self.run.evaluation_limit:
            self.run.evaluation_limit = 0
            self.stop_reason = self.chunks.stop_reason = reason
            self.chunks.stop_tick = self.run.ticks


class ReplayPacer(Pacer):
    """Repeats what a recorded clock did, at the same ticks, and ignores the real one."""

    def __init__(self, run: Run, chunks: Chunks, recorded: Chunks) -> None:
        super().__init__(run, chunks, 0.0, None)
        self.recorded = recorded

    def pace(self, seconds: float, stop_reason: str | None) -> None:
        recorded, ticks = self.recorded, self.run.ticks
        while (done := len(self.chunks.ticks)) < len(recorded.ticks) and recorded.ticks[done] <= ticks:
            self._set_time(recorded.time_steps[done])
        stop_tick = NEVER if recorded.stop_tick is None else recorded.stop_tick
        self.run.pause_at = min([stop_tick, ticks + self._ticks_to_wait(), *recorded.ticks[done : done + 1]])
        if ticks >= stop_tick:
            self.run.pause_at = NEVER
            self._stop(recorded.stop_reason)
        elif stop_reason == "interrupted":
            self._stop(stop_reason)


@contextmanager
def alarm(runs: Sequence[Run], time_limit: float | None, signals: Signals) -> Iterator[None]:
    """Ask the runs to pause every few milliseconds. A count of steps would not do: their cost varies."""
    finished = threading.Event()

    def ring() -> None:
        while not finished.is_set():
            signals.watch(_period(time_limit))
            for run in runs if not overhead.running else ():
                run.pause_at = 0

    thread = threading.Thread(target=overhead.shared(ring), name="heurx alarm", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        signals.wake()
        thread.join()


def _period(time_limit: float | None) -> float:
    return min(_LONGEST_CHUNK, max(_SHORTEST_CHUNK, (time_limit or NEVER) / TIME_STEPS))
