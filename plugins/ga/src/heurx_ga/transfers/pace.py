"""Paces a population, so that it converges as the budget ends."""

import math

from heurx import compiled, state
from heurx_ga.schedule import Schedule

_PATIENCE = 10
# Early generations cost the most, so this leaves time for about twice as many.
_FEWEST_GENERATIONS = 40
_LEAST_KEPT = 0.7


@compiled
class Pace:
    schedule: Schedule
    first_weight: float
    span: int
    began: float = state(0.0)
    effort: float = state(0.0)
    generations: int = state(0)
    best: float = state(math.inf)
    stalled: int = state(0)

    def begin(self) -> None:
        self.began, self.effort = self.schedule.spent(), self.schedule.effort()
        self.generations, self.best = 0, math.inf

    def weight(self) -> float:
        """The price of entropy. It is nothing once the span or the budget is over."""
        left = 1.0 - min(1.0, max(self.generations / self.span, self.schedule.spent_since(self.began)))
        return self.first_weight * left * left

    def end_generation(self) -> float:
        """The share of the members that the budget can carry, going by what this generation took."""
        before, self.effort = self.effort, self.schedule.effort()
        self.generations += 1
        affordable = (1.0 - self.began) / min(_FEWEST_GENERATIONS, self.span)
        taken = self.effort - before
        return 1.0 if taken <= affordable else max(_LEAST_KEPT, affordable / taken)

    def has_converged(self, best: float) -> bool:
        """Asked once in a generation."""
        self.best, self.stalled = best, 0 if best < self.best else self.stalled + 1
        return self.generations >= self.span and self.stalled >= _PATIENCE
