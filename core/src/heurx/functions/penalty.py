"""A penalty weight that sets itself, so that a walk keeps crossing the boundary where optima lie."""

import math

from heurx.compiler import compiled, helper, state
from heurx.encodings.evaluated import Evaluated
from heurx.engine.run import Run
from heurx.functions.solutions import Constrained
from heurx.protocols.neighbourhood import Move
from heurx.protocols.wrapper import Wrapper

_SAMPLES = 20
_FACTOR = 1.05
_RISE_OVER_THE_BUDGET = 30.0
_RANGE = 1e12


@compiled
class Penalty:
    """The weight starts at what a move changes in cost for each unit that it changes in violation.

    It rises slowly until a solution is feasible. From then on it rises while the walk is infeasible, and
    falls while it is feasible (strategic oscillation; Glover 1977).
    """

    run: Run
    solution: Constrained
    period: int
    waited: int = state(0)
    samples: int = state(0)
    cost_changes: float = state(0.0)
    violation_changes: float = state(0.0)

    def tick(self) -> None:
        self.waited += 1
        if self.waited >= self.period:
            self._adjust()

    def observe(self, delta: float, violation: float) -> None:
        change = violation - self.solution.violation
        if self.samples < _SAMPLES and change != 0 and math.isfinite(delta):
            self.samples += 1
            self.cost_changes += abs(delta - self.solution.weight * change)
            self.violation_changes += abs(change)
            self.waited = self.period

    @helper(inline=False)
    def _adjust(self) -> None:
        self.waited, solution = 0, self.solution
        if self.samples == 0:
            return
        balanced = (self.cost_changes if self.cost_changes else self.samples) / self.violation_changes
        if self.samples < _SAMPLES and solution.weight < balanced:
            weight = balanced
        elif self.run.best_violation > 0:
            weight = balanced * math.exp(_RISE_OVER_THE_BUDGET * self.run.progress())
        else:
            weight = solution.weight * (_FACTOR if solution.violation > 0 else 1 / _FACTOR)
        solution.reweigh(min(max(weight, balanced / 1000), balanced * _RANGE))


@compiled
class Penalised(Wrapper):
    """Lets a `Penalty` see every move that is priced."""

    inner: Evaluated
    penalty: Penalty

    def delta(self, move: Move) -> float:
        self.penalty.tick()
        delta = self.inner.delta(move)
        self.penalty.observe(delta, self.inner.latest.violation)
        return delta
