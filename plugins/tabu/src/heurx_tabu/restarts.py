"""Iterated tabu search: when the walk stalls, it returns to an elite and is kicked."""

import math
from typing import Any

from heurx import Elite, Kick, Rng, Run, compiled, state


@compiled
class NoRestarts:
    returns: int = state(0)

    def begin(self) -> None:
        pass

    def is_due(self, next_delta: float) -> bool:
        return False

    def return_and_kick(self, walk: Any) -> None:
        pass


@compiled
class Restarts:
    """A kick is `diversification` of the walk's own moves on average, or a jump of the diversifier."""

    run: Run
    elite: Elite
    kick: Kick
    jump: Kick
    patience: int
    diversification: int
    jump_share: float
    jump_length: int
    lowest: float = state(math.inf)
    stalled: int = state(0)
    returns: int = state(0)

    def begin(self) -> None:
        self.elite.keep(self.run.solution.objective())

    def is_due(self, next_delta: float) -> bool:
        """Offer the elite each local optimum that is the best since the kick, and count the other moves."""
        run, solution = self.run, self.run.solution
        objective, self.stalled = solution.objective(), self.stalled + 1
        if solution.violation < self.elite.saved.violation:
            self.elite.keep(objective)
            self.lowest, self.stalled = objective, 0
        elif solution.violation == self.elite.saved.violation and objective <= self.lowest:
            self.stalled = 0 if run.improves(objective - self.lowest) else self.stalled
            self.lowest = objective
            if not run.improves(next_delta) or solution.may_violate():
                self.elite.offer(objective)
        kicks = self.diversification > 0 or self.jump_share > 0
        return self.stalled >= self.patience or (kicks and next_delta == math.inf)

    def return_and_kick(self, walk: Any) -> None:
        rng = self.run.rng
        self.returns, self.lowest, self.stalled = self.returns + 1, math.inf, 0
        self.elite.go_back()
        if rng.unit() < self.jump_share:
            # The memory is not told: to mend a jump, the walk must put back most of what it dropped.
            self.jump.make(1 + rng.below(self.jump_length), walk.scan)
        elif self.diversification:
            self.kick.make(1 + rng.below(2 * self.diversification), walk)


@compiled
class Slack:
    """Accepts a tie, so that the search drifts across plateaus, and a worsening by Metropolis's rule."""

    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        return delta <= -temperature * math.log(1.0 - rng.unit())
