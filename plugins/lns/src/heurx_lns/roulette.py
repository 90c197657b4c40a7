"""Chooses among operators, by weights that follow their success (Ropke and Pisinger 2006)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from heurx import Array, PartialSolution, Rng, compiled, helper, state

from .protocols import Removed

_SEGMENT = 100
# No operator falls below this share of its stated weight, so that it can recover.
_LEAST = 0.25


@compiled
class Roulette:
    """An operator's weight is its stated one, times its recent score for each evaluation over the best's."""

    stated: Array
    reaction: float
    weights: Array
    scores: Array
    efforts: Array
    uses: Array
    chosen: int = state(0)
    waited: int = state(0)

    def spin(self, rng: Rng) -> int:
        self.chosen, total = 0, self.weights[0]
        for operator in range(1, len(self.weights)):
            total += self.weights[operator]
            if rng.unit() * total < self.weights[operator]:
                self.chosen = operator
        return self.chosen

    @helper(inline=False)
    def reward(self, score: float, evaluations: int) -> None:
        self.uses[self.chosen] += 1
        self.scores[self.chosen] += score
        self.efforts[self.chosen] += evaluations
        self.waited += 1
        if self.waited < _SEGMENT * len(self.weights) or self.reaction == 0:
            return
        self.waited, best = 0, 0.0
        for operator in range(len(self.weights)):
            best = max(best, self.scores[operator] / (self.efforts[operator] + 1.0))
        for operator in range(len(self.weights) if best > 0 else 0):
            success = self.scores[operator] / (self.efforts[operator] + 1.0) / best
            self.weights[operator] = self.stated[operator] * max(_LEAST, success)
            self.scores[operator] *= 1.0 - self.reaction
            self.efforts[operator] *= 1.0 - self.reaction


def roulette(weights: Sequence[float], reaction: float) -> Roulette:
    scores, efforts, uses = np.zeros((3, len(weights)))
    return Roulette(np.array(weights, float), reaction, np.array(weights, float), scores, efforts, uses)


def chained(operators: Sequence[Any]) -> Any:
    """Operators of different classes as one part, which calls the one of a given number."""
    return _Last(operators[0]) if len(operators) == 1 else _Link(operators[0], chained(operators[1:]))


@compiled
class _Last:
    operator: Any

    def destroy(self, number: int, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        self.operator.destroy(partial, removed, rng)

    def repair(self, number: int, partial: PartialSolution, removed: Removed, rng: Rng) -> bool:
        return bool(self.operator.repair(partial, removed, rng))


@compiled
class _Link:
    operator: Any
    rest: Any

    def destroy(self, number: int, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        if number == 0:
            self.operator.destroy(partial, removed, rng)
        else:
            self.rest.destroy(number - 1, partial, removed, rng)

    def repair(self, number: int, partial: PartialSolution, removed: Removed, rng: Rng) -> bool:
        if number == 0:
            return bool(self.operator.repair(partial, removed, rng))
        return bool(self.rest.repair(number - 1, partial, removed, rng))
