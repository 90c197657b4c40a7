"""Records the first iterations of any search, from what it asks of the run."""

import math
from typing import Any

from heurx.compiler import Array, compiled, in_python, state
from heurx.compiler.routines import interpreted_here
from heurx.engine.run import Run
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.problem import Instance

MOST_STEPS, MOST_LISTED = 10_000, 200
_MOST_VALUES_SHOWN, _MOST_MOVES_SHOWN = 30, 5


class StepLog:
    """The steps so far. A search's Python methods reach it as `run.log`, to add fields in users' terms."""

    def __init__(self, instance: Instance, run: Run, wanted: int) -> None:
        self.instance, self.run, self.wanted = instance, run, wanted
        self.steps: list[dict[str, Any]] = []
        self.fields: dict[str, Any] = {}
        self.made: list[str] = []
        self.priced: tuple[Neighbourhood, Move, float] | None = None
        self.before: float | None = None

    def append(self, field: str, item: Any) -> None:
        """Add an item to a field that is a list. Items beyond the first 200 of a step are left out."""
        if self.has_room(field):
            self.fields[field].append(item)

    def has_room(self, field: str) -> bool:
        return len(self.fields.setdefault(field, [])) < MOST_LISTED

    def move(self, neighbourhood: Neighbourhood, move: Move) -> str:
        """A move that has not been made yet, in words."""
        with interpreted_here():
            return neighbourhood.describe(move, self.instance)

    def solution(self, row: Array | None = None) -> Any:
        """A row, or else the current solution, as users see it; None if it is too long to read."""
        if self.instance.encoding.size > _MOST_VALUES_SHOWN:
            return None
        if row is None:
            with interpreted_here():
                self.run.solution.store(row := self.instance.encoding.row())
        return self.instance.export(row)

    def objective(self, cost: float) -> float | None:
        """A cost or a delta in the problem's own sense; None if it is infinite."""
        return float(-cost if self.instance.maximize else cost) + 0.0 if math.isfinite(cost) else None

    def begin(self) -> None:
        self.made, self.priced, self.before = [], None, self._current()

    def end(self) -> None:
        """Finish the step that has begun, if one has."""
        if self.before is None:
            return
        after, made = self._current(), self.made
        move, delta = "; ".join(made[:_MOST_MOVES_SHOWN]) or None, after - self.before
        if len(made) > _MOST_MOVES_SHOWN:
            move = f"{move}; and {len(made) - _MOST_MOVES_SHOWN:,} more"
        if not made and not delta and self.priced:
            delta = self.priced[2]
            move = self.move(*self.priced[:2]) if delta < math.inf else "a move that cannot be made"
        step = {"iteration": len(self.steps) + 1, "move": move, "delta": self.objective(delta)}
        step |= {"accepted": bool(made) or after != self.before, "objective": self.objective(after)}
        self.steps.append(step | {"solution": self.solution()} | self.fields)
        self.fields, self.before = {}, None

    def _current(self) -> float:
        with interpreted_here():
            return float(self.run.solution.objective())


@compiled
class RecordingRun(Run):
    """Takes the place of a run whose steps are wanted, so that other runs pay nothing for the recording."""

    active: bool = state(True)

    plain_next_iteration, plain_price, plain_apply = Run.next_iteration, Run.price, Run.apply

    def recording(self) -> bool:
        return self.active

    def next_iteration(self) -> bool:
        going = self.plain_next_iteration()
        if self.active:
            self._turn(going)
        return going

    def price(self, neighbourhood: Neighbourhood, move: Move) -> float:
        delta = self.plain_price(neighbourhood, move)
        if self.active:
            self._priced(neighbourhood, move, delta)
        return delta

    def apply(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        if self.active:
            self._making(neighbourhood, move)
        self.plain_apply(neighbourhood, move, delta)

    @in_python
    def note(self, **fields: Any) -> None:
        if self.active:
            self.log.fields |= fields

    @in_python
    def _turn(self, going: bool) -> None:
        self.log.end()
        self.active = len(self.log.steps) < self.log.wanted
        if going and self.active:
            self.log.begin()

    @in_python
    def _priced(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        self.log.priced = neighbourhood, move, delta

    @in_python
    def _making(self, neighbourhood: Neighbourhood, move: Move) -> None:
        log = self.log
        if log.before is not None:
            log.made.append(log.move(neighbourhood, move) if len(log.made) < _MOST_MOVES_SHOWN else "")
