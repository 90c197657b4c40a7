"""The working solution of a cost function, without constraints and with them."""

import math
import sys

from heurx.compiler import compiled, state
from heurx.functions.calls import Measure
from heurx.protocols.solution import Solution

FEASIBLE_FIRST = 1e100
"""A weight at which any violation outweighs any cost (Deb 2000)."""
_WORST_VIOLATION = sys.float_info.max


@compiled
class Measured(Solution):
    function: Measure
    sign: float

    def evaluate(self) -> float:
        return self.sign * self.function.value()


@compiled
class Constrained(Measured):
    """Its cost is the function's, plus `weight` times the violation."""

    constraint: Measure
    weight: float = state(FEASIBLE_FIRST)

    def evaluate(self) -> float:
        cost, self.violation = self.sign * self.function.value(), self.measure_violation()
        if not cost < math.inf or self.violation == _WORST_VIOLATION:
            self.violation = _WORST_VIOLATION
            return math.inf
        return cost + self.weight * self.violation

    def measure_violation(self) -> float:
        amount = self.constraint.value()
        return max(0.0, amount) if amount < math.inf else _WORST_VIOLATION

    def may_violate(self) -> bool:
        return True

    def reweigh(self, weight: float) -> None:
        if math.isfinite(self.cost):
            self.cost += (weight - self.weight) * self.violation
        self.weight = weight
