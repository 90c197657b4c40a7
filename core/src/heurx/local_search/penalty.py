"""The two ways to weigh the violations of a `Constrained` solution."""

import math
from functools import partial

import numpy as np

from heurx.compiler import Array, compiled, copy_into, helper, in_python, state
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.options import component
from heurx.protocols.constrained import FEASIBLE_FIRST, Constrained
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.wrapper import Wrapper

_SAMPLES = 20
_FACTOR = 1.05
_RISE_OVER_THE_BUDGET = 30.0
_RANGE = 1e12


@component
class FeasibleFirst:
    """A feasible solution beats any infeasible one, and a lesser violation beats a greater (Deb 2000)."""

    method = "feasible solutions rank before infeasible ones (Deb 2000)"

    def build(self, scene: Scene) -> "_FixedWeights":
        scene.on_begin(partial(scene.solution.weights.fill, FEASIBLE_FIRST))
        return _FixedWeights()


@component
class AdaptivePenalty:
    """Each rule's weight starts at what a move changes in cost for each unit that it changes in violation.

    It rises slowly until a solution is feasible. From then on it rises while the walk breaks the rule, and
    falls while it does not (strategic oscillation; Glover 1977). Searches that compare costs from long ago,
    or descend until nothing improves, need fixed weights instead.
    """

    method = "an adaptive penalty for each rule (strategic oscillation; Glover 1977)"

    def build(self, scene: Scene) -> "_Weights":
        scene.on_begin(partial(scene.solution.weights.fill, 0.0))
        period = max(10, scene.instance.encoding.size)
        return _Weights(scene.run, scene.solution, period, *np.zeros((4, scene.solution.rules)))


class _FixedWeights:
    def watch(self, neighbourhood: Neighbourhood) -> Neighbourhood:
        return neighbourhood


@compiled
class _Weights:
    """The arrays have a place for each rule. `current` has the violations of the run's solution."""

    run: Run
    solution: Constrained
    period: int
    current: Array
    samples: Array
    cost_changes: Array
    violation_changes: Array
    waited: int = state(0)
    sampled_rules: int = state(0)
    cost_at_current: float = state(math.nan)

    @in_python
    def watch(self, neighbourhood: Neighbourhood) -> Neighbourhood:
        return _Watched(neighbourhood, self)

    def before_pricing(self) -> bool:
        """Adjust the weights if that is due, and say whether the next delta is wanted as a sample."""
        self.waited += 1
        if self.waited >= self.period:
            self._adjust()
        if self.sampled_rules == self.solution.rules:
            return False
        # Where knowing the violations takes an evaluation, the rarer rules wait for one that is made anyway.
        return (self.sampled_rules == 0 or self._knows_current()) and self._find_current()

    @helper(inline=False)
    def observe(self, delta: float) -> None:
        solution, cost_change = self.solution, delta
        for rule in range(solution.rules):
            cost_change -= solution.weights[rule] * (solution.violations[rule] - self.current[rule])
        for rule in range(solution.rules if math.isfinite(cost_change) else 0):
            change = solution.violations[rule] - self.current[rule]
            if change != 0 and self.samples[rule] < _SAMPLES:
                self.samples[rule] += 1
                self.sampled_rules += self.samples[rule] == _SAMPLES
                self.cost_changes[rule] += abs(cost_change)
                self.violation_changes[rule] += abs(change)
                self.waited = self.period

    def _knows_current(self) -> bool:
        solution = self.solution
        return solution.rules == 1 or solution.violation == 0 or solution.cost == self.cost_at_current

    @helper(inline=False)
    def _find_current(self) -> bool:
        solution = self.solution
        if solution.rules == 1 or solution.violation == 0:
            for rule in range(solution.rules):
                self.current[rule] = solution.violation
        elif not self._knows_current():
            if not self.run.reprice():
                return False
            copy_into(self.current, solution.violations)
        self.cost_at_current = solution.cost
        copy_into(solution.violations, self.current)
        return True

    @helper(inline=False)
    def _adjust(self) -> None:
        self.waited, solution = 0, self.solution
        for rule in range(solution.rules if self._find_current() else 0):
            weight = self._next_weight(rule) if self.samples[rule] else solution.weights[rule]
            if math.isfinite(solution.cost):
                solution.cost += (weight - solution.weights[rule]) * self.current[rule]
            solution.weights[rule], self.cost_at_current = weight, solution.cost

    def _next_weight(self, rule: int) -> float:
        weight, samples = self.solution.weights[rule], self.samples[rule]
        balanced = (self.cost_changes[rule] or samples) / self.violation_changes[rule]
        if samples < _SAMPLES and weight < balanced:
            weight = balanced
        elif self.run.best_violation > 0 and self.current[rule] > 0:
            weight = max(weight, balanced * math.exp(_RISE_OVER_THE_BUDGET * self.run.progress()))
        else:
            weight *= _FACTOR if self.current[rule] > 0 else 1 / _FACTOR
        return float(min(max(weight, balanced / 1000), balanced * _RANGE))


@compiled
class _Watched(Wrapper):
    """Lets the weights see every move that is priced."""

    weights: _Weights

    def delta(self, move: Move) -> float:
        sampling = self.weights.before_pricing()
        delta = self.inner.delta(move)
        if sampling:
            self.weights.observe(delta)
        return delta
