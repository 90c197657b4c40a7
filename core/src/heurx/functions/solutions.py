"""The working solution of a cost function, without constraints and with them."""

from heurx.compiler import compiled
from heurx.functions.calls import Measure
from heurx.protocols.constrained import Constrained
from heurx.protocols.solution import Solution


@compiled
class Measured(Solution):
    function: Measure
    sign: float

    def evaluate(self) -> float:
        return self.sign * self.function.value()


@compiled
class MeasuredWithViolation(Constrained):
    function: Measure
    sign: float
    constraint: Measure

    def measure(self) -> float:
        cost = self.sign * self.function.value()
        self.violations[0] = self.constraint.value()
        return cost
