"""A solution whose constraints are priced by weights that heurx sets."""

import math
import sys
from typing import Any

import attrs
import numpy as np

from heurx.compiler import Array, compiled, state
from heurx.protocols.solution import Solution

FEASIBLE_FIRST = 1e100
"""A weight at which any violation outweighs any cost (Deb 2000)."""
_WORST_VIOLATION = sys.float_info.max


def _for_each_rule(value: float) -> Any:
    return attrs.Factory(lambda solution: np.full(solution.rules, value), takes_self=True)


@compiled
class Constrained(Solution):
    """A subclass writes `measure`, and its cost is then that plus `weights[r] * violations[r]` for each rule.

    It has one rule, or as many as the keyword `rules=` says. A delta adds `charge` for each rule that the
    move affects, and `apply` keeps `violation`, the sum over the rules, up to date.
    """

    rules: int = attrs.field(default=1, kw_only=True)
    weights: Array = state(_for_each_rule(FEASIBLE_FIRST))
    violations: Array = state(_for_each_rule(0.0))
    """Those of the candidate that was priced last."""

    def measure(self) -> float:
        """The cost without penalties. Write how far each rule is broken into `violations`."""
        raise NotImplementedError("a Constrained solution must define measure")

    def charge(self, change: float, rule: int = 0) -> float:
        """What a delta adds for this change in a rule's violation."""
        self.violations[rule] += change
        return float(self.weights[rule] * change)

    def evaluate(self) -> float:
        """The cost with its penalties. It also sets `violation`."""
        for rule in range(self.rules):
            self.violations[rule] = 0.0
        cost, self.violation = float(self.measure()), 0.0
        usable = cost < math.inf
        for rule in range(self.rules):
            usable = usable and self.violations[rule] < math.inf
            self.violations[rule] = max(0.0, self.violations[rule])
            self.violation += self.violations[rule]
            cost += self.weights[rule] * self.violations[rule]
        if not usable:
            self.violation = _WORST_VIOLATION
        return cost if usable else math.inf

    def may_violate(self) -> bool:
        """True, since a cheaper solution may break a rule."""
        return True
