"""The working solution of a cost function, without constraints and with them."""

from collections.abc import Sequence
from typing import Any, Protocol

from heurx.compiler import Array, compiled, in_python
from heurx.functions.calls import Measure
from heurx.functions.evaluator import Evaluator
from heurx.protocols.constrained import Constrained
from heurx.protocols.solution import Solution


class Rules(Protocol):
    def write(self, violations: Array) -> None:
        """Measure how far the current solution breaks each rule."""


def rules_of(measures: Sequence[Measure], first: int = 0) -> Rules:
    """A balanced tree, so that a hundred rules are seven parts deep."""
    if len(measures) == 1:
        return _Rule(measures[0], first)
    half = len(measures) // 2
    return _Both(rules_of(measures[:half], first), rules_of(measures[half:], first + half))


@compiled
class _Rule:
    amount: Measure
    index: int

    def write(self, violations: Array) -> None:
        violations[self.index] = self.amount.value()


@compiled
class _Both:
    first: Rules
    second: Rules

    def write(self, violations: Array) -> None:
        self.first.write(violations)
        self.second.write(violations)


@compiled
class Measured(Solution):
    function: Measure
    sign: float
    evaluator: Evaluator

    def evaluate(self) -> float:
        return self.sign * (self.function.value() if self.evaluator.direct else self.evaluator.objective())

    def foresee(self, rows: Array) -> None:
        self.evaluator.foresee(rows)

    @in_python
    def recommend(self, row: Any) -> None:
        self.evaluator.account.observations.recommended = row.astype(self.values.dtype)


@compiled
class MeasuredWithViolation(Constrained, Measured):
    constraints: Rules

    def measure(self) -> float:
        if self.evaluator.direct:
            cost = self.sign * self.function.value()
            self.constraints.write(self.violations)
            return cost
        cost = self.sign * self.evaluator.objective()
        for rule in range(self.rules):
            self.violations[rule] = self.evaluator.violations[rule]
        return cost
