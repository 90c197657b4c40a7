"""Checks deltas in a run: a move that has been priced is made, evaluated in full and taken back."""

import math
from typing import Any

from heurx.compiler import compiled, helper, state
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.problem import Instance
from heurx.protocols.solution import Snapshot, Solution

NEVER = 2**62
_EARLY_CHECKS, _FEWEST_CHECKS, _SPACING = 40, 2, 1.3
_SHARE_OF_THE_TIME = 0.02
_AFTER_A_MISMATCH = 200
# Loose enough for data in single precision, since a false alarm would stop a good run.
_EARLY_PRECISION = 1e-5


@compiled
class DeltaChecks:
    """With `always`, every move is checked. Otherwise a few are, ever further apart, as each search begins.

    Rounding can now and then carry a cost across a discontinuity, so there one mismatch only makes the checks
    dense, and a second is the error. Each check counts as `price` evaluations.
    """

    before: Snapshot
    always: bool
    precision: float
    price: int
    tried: int = state(0)
    made: int = state(0)
    mismatches: int = state(0)
    dense: int = state(0)
    scale: float = state(1.0)

    @helper(inline=False)
    def check(self, run: Any, neighbourhood: Neighbourhood, move: Move, delta: float) -> float:
        """Returns the move's delta, with the solution as it was."""
        solution, evaluations = run.solution, run.evaluations
        if not (math.isfinite(delta) and math.isfinite(solution.cost)):
            return delta if delta < math.inf else math.inf
        run.next_check = self._next(evaluations, run.time_share)
        has_room = evaluations + 2 * self.price <= run.evaluation_limit
        if not (has_room and (self.always or neighbourhood.has_delta(move))):
            return delta
        limit, run.evaluation_limit = run.evaluation_limit, NEVER
        run.keep_best()
        self.before.save()
        self._compare(solution, neighbourhood, move, delta)
        self.before.restore()
        if self.dense > 0:
            run.next_check = 0
        # Pricing again leaves any scratch space as `apply` expects to find it.
        delta = float(neighbourhood.delta(move))
        run.evaluations, run.evaluation_limit = evaluations + self.price, min(limit, run.evaluation_limit)
        return delta if delta < math.inf else math.inf

    def _next(self, evaluations: int, time_share: float) -> int:
        self.tried, self.dense = self.tried + 1, self.dense - 1
        if self.always or self.dense > 0:
            return 0
        late = time_share > _SHARE_OF_THE_TIME and self.tried >= _FEWEST_CHECKS
        spacing = int(_SPACING ** float(self.tried))
        return NEVER if late or self.tried >= _EARLY_CHECKS else evaluations + spacing

    def _compare(self, solution: Solution, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        was_feasible, afresh = solution.violation == 0, self.always or self.dense > 0
        old = float(solution.evaluate()) if afresh else solution.cost
        solution.cost = old + delta
        neighbourhood.apply(move)
        kept = solution.cost
        new = float(solution.evaluate())
        self.made += 1
        # A penalty may be reweighed by any move, so an infeasible solution answers only for its cost.
        reported = delta if was_feasible and solution.violation == 0 else kept - old
        if was_feasible and not self.always:
            self.scale = max(self.scale, abs(old))
        if abs(new - old - reported) <= self.precision * max(self.scale, abs(old), abs(new)):
            return
        if self.always or (afresh and self.mismatches):
            neighbourhood.blame(move, reported, old, new)
        self.mismatches, self.dense = self.mismatches + 1, _AFTER_A_MISMATCH


def delta_checks(instance: Instance, solution: Solution, always: bool) -> DeltaChecks:
    """Early checks that call a function of the user's count against the budget; `--check` is free."""
    precision = instance.precision if always else max(_EARLY_PRECISION, 100 * instance.precision)
    return DeltaChecks(
        solution.snapshot(), always, precision, 3 * (instance.assessing_evaluates and not always)
    )
