"""Moves priced by a delta function of the user's, in place of a full evaluation."""

import math

from heurx.compiler import Array, compiled, in_python
from heurx.encodings.evaluated import Evaluated
from heurx.functions.calls import Delta
from heurx.functions.solutions import MeasuredWithViolation
from heurx.protocols.neighbourhood import Move, wrong_delta


@compiled
class Shortcut(Evaluated):
    """A delta cannot lead away from an infinite cost, so from there moves are evaluated in full."""

    function: Delta
    sign: float

    def delta(self, move: Move) -> float:
        if not math.isfinite(self.run.solution.cost):
            return self.delta_in_full(move)
        self.cost_before = self.run.solution.cost
        delta = self.sign * self.function.of(move) + self._penalty_change(move)
        self.inner.learn(move, delta)
        return delta

    def apply(self, move: Move) -> None:
        if math.isfinite(self.cost_before) and self._stays_feasible(move):
            self.inner.apply(move)
        else:
            self.apply_in_full(move)

    @in_python
    def has_delta(self, move: Move) -> bool:
        return True

    @in_python
    def blame(self, move: Move, reported: float, old: float, new: float) -> None:
        raise wrong_delta(
            self, self.function.name, move, *(self.sign * cost for cost in (reported, old, new))
        )

    def _penalty_change(self, move: Move) -> float:
        return 0.0

    def _stays_feasible(self, move: Move) -> bool:
        return True


@compiled
class ConstrainedShortcut(Shortcut):
    """Violations are measured in full. So is the cost after a move with a penalty, which would round it."""

    solution: MeasuredWithViolation
    before: Array
    after: Array

    def _penalty_change(self, move: Move) -> float:
        solution = self.solution
        self.latest.note((math.nan,), math.inf, self._violation_after(move))
        self.cheapest.note((math.nan,), math.inf, 0.0)
        known = solution.rules == 1 or solution.violation == 0
        if not known:
            self._violation(self.before)
        change = 0.0
        for rule in range(solution.rules):
            before = solution.violation if known else self.before[rule]
            change += solution.charge(self.after[rule] - before, rule)
        return change

    def _stays_feasible(self, move: Move) -> bool:
        return self.solution.violation == 0 and self._violation_after(move) == 0

    def _violation_after(self, move: Move) -> float:
        self.inner.make(move)
        violation = self._violation(self.after)
        self.inner.unmake(move)
        return violation

    def _violation(self, amounts: Array) -> float:
        self.solution.constraints.write(amounts)
        total = 0.0
        for rule in range(len(amounts)):
            amounts[rule] = max(0.0, amounts[rule]) if amounts[rule] < math.inf else math.inf
            total += amounts[rule]
        return total
