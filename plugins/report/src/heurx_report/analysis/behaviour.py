"""Reads from a trace how a search ended."""

import enum
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from heurx_report.analysis.trace import Floats, Trace
from heurx_study import cycles

_TOLERANCE = 1e-9
_IDLE_SHARE = 0.4
_LAST_SHARE, _LATE_GAIN = 0.1, 0.1
_FEWEST_SAMPLES, _REPEATS = 12, 3


class Behaviour(enum.Enum):
    SOLVED = "reached the optimum or target"
    ENDED = "ended by itself"
    GAVE_UP = "met its stall limit"
    IMPROVING = "was still improving"
    SETTLED = "levelled off"
    STALLED = "stalled"
    FROZE = "froze early"
    CYCLED = "cycled"

    @property
    def brief(self) -> str:
        return "solved" if self is Behaviour.SOLVED else self.value.removeprefix("was ")


ADVICE = {
    Behaviour.FROZE: "The cost stopped changing; slower cooling, more mutation or restarts may help.",
    Behaviour.CYCLED: "The same few costs came round again and again; a longer tenure may help.",
    Behaviour.IMPROVING: "A larger budget should give better results.",
    Behaviour.STALLED: "The search kept moving and found nothing better: it is done, or too random.",
}


def is_optimal(objective: float, reference: float | None, kind: str | None) -> bool:
    """Nothing can beat an optimum or a bound."""
    proven = reference is not None and kind != "best-known"
    return proven and abs(objective - (reference or 0)) <= _TOLERANCE * abs(objective)


def roles_in(composition: Mapping[str, Any]) -> set[str]:
    """Those that the last search filled."""
    return {role for stage in composition["stages"][-1:] for role, members in stage.items() if members}


def behaviour_of(trace: Trace, stop_reason: str, optimal: bool, roles: Collection[str] = ()) -> Behaviour:
    """A search with a tabu memory always moves, so keeping to few costs in any order is a cycle."""
    if optimal or stop_reason == "target":
        return Behaviour.SOLVED
    if stop_reason == "finished":
        return Behaviour.ENDED
    found = int(np.argmax(trace.best == trace.best[-1]))
    # A run that stops after so many iterations without a new best has stalled by design.
    by_design = stop_reason == "max-stall"
    if not by_design and trace.iterations[found] > (1 - _IDLE_SHARE) * trace.iterations[-1]:
        return Behaviour.IMPROVING if _gains_late(trace) else Behaviour.SETTLED
    if "tabu-memory" in roles and cycles(trace._asdict()):
        return Behaviour.CYCLED
    if by_design:
        return Behaviour.GAVE_UP
    # The last row is not one of the evenly spaced samples, and the run may have returned to its best.
    tail = trace.current[:-1][trace.iterations[:-1] > (1 - _IDLE_SHARE) * trace.iterations[-1]]
    # A population whose trace has only its best may still be diverse.
    if len(tail) < _FEWEST_SAMPLES or ("crossover" in roles and np.array_equal(trace.current, trace.best)):
        return Behaviour.SETTLED
    slack = _TOLERANCE * float(np.abs(tail).max())
    if np.ptp(tail) <= slack:
        return Behaviour.FROZE
    return Behaviour.CYCLED if _is_periodic(tail, slack) else Behaviour.STALLED


def _gains_late(trace: Trace) -> bool:
    """A good schedule also finds its best near the end, but gains next to nothing there."""
    moments = np.array([0.5, 1 - _LAST_SHARE]) * trace.iterations[-1]
    rows = np.maximum(np.searchsorted(trace.iterations, moments, "right") - 1, 0)
    second_half, last_part = np.abs(trace.best[rows] - trace.best[-1])
    return bool(last_part > _LATE_GAIN * second_half)


def _is_periodic(costs: Floats, slack: float) -> bool:
    """Evenly spaced samples of a cycle are a cycle too."""
    periods = 1 + np.flatnonzero(np.abs(costs[1 : len(costs) // _REPEATS + 1] - costs[0]) <= slack)
    return any(np.abs(costs[period:] - costs[:-period]).max() <= slack for period in periods)
