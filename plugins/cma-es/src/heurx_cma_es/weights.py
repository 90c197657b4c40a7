"""An adaptive penalty for searches that compare whole generations."""

import numpy as np

from heurx import Array

_FACTOR = 1.15
_RANGE = 1e12
_PATIENCE, _MOST_HASTE = 3, 5


class RuleWeights:
    """A weight for each rule. It starts at the spread of costs for each unit of spread in the violation.

    It rises after a generation whose better half mostly broke the rule, and otherwise falls, so that the
    population straddles the boundary (after Coit and Smith 1996).
    """

    def __init__(self, rules: int) -> None:
        self.values, self._first = np.zeros(rules), np.zeros(rules)
        self._breaking, self._lost = np.zeros(rules), np.zeros(rules)

    def penalised(self, costs: Array, violations: Array) -> Array:
        usable = np.isfinite(costs)
        violations = np.where(usable[:, None], violations, 0.0)
        for rule in np.flatnonzero((self.values == 0) & violations.any(axis=0)):
            spread = np.ptp(violations[usable, rule]) or violations[:, rule].max()
            self.values[rule] = self._first[rule] = (np.ptp(costs[usable]) or 1.0) / spread
        costs = costs + violations @ self.values
        better = np.argsort(costs)[: (len(costs) + 1) // 2]
        self._breaking = (violations[better] > 0).mean(axis=0)
        return costs

    def adapt(self, has_feasible: bool) -> None:
        """Learn from the batch that was priced last."""
        # Where many rules meet at the optimum, each must be broken less often if any point is to keep all.
        allowed = 0.5 / np.sqrt(max(1, int(np.count_nonzero(self._breaking))))
        change = np.clip((self._breaking - allowed) / allowed, -0.5, 2.0)
        # A population that has left the boundary behind would soon converge where nothing is feasible.
        self._lost = np.where(self._breaking == 1, self._lost + 1, 0)
        change += np.clip(self._lost - _PATIENCE, 0, _MOST_HASTE)
        # Lowering one weight while another rule is not met would only trade one violation for the other.
        if self._lost.any() or not has_feasible:
            change = np.maximum(change, 0.0)
        self.values = np.clip(self.values * _FACTOR**change, self._first / 1000, self._first * _RANGE)
