"""Greedy scores for a problem that has none, from its cost function alone.

From a random solution, the genes are settled in random order. The candidates for a gene are its present
value and a few others, and the score of each is the cost of the whole solution with that value.
"""

from typing import Protocol

import numpy as np

from heurx import Array, Bits, GreedyScores, Permutation, Reals, Rng, Run, Scene, compiled, state


class _Genes(Protocol):
    def randomise(self, row: Array, rng: Rng) -> None: ...

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        """Another choice for the gene `unsettled[0]`; trials count from 1."""

    def alternatives(self, unsettled: int) -> int:
        """How many other choices there are, when this many genes are unsettled."""

    def choose(self, row: Array, gene: int, choice: float) -> float:
        """Make a choice, and return the one that undoes it."""


def trial_scores(scene: Scene, trials: int) -> GreedyScores | None:
    """None if the encoding is not one of core's."""
    encoding = scene.instance.encoding
    genes: _Genes
    if isinstance(encoding, Permutation):
        genes = _Places()
    elif isinstance(encoding, Bits):
        genes = _Bits()
    elif isinstance(encoding, Reals):
        genes = _Reals(*_ranges(encoding))
    else:
        return None
    return _Trials(scene.run, genes, np.arange(encoding.size), np.zeros(trials), np.zeros(trials))


def _ranges(encoding: Reals) -> tuple[Array, Array]:
    """The bounds; where one is missing, a range of 2 around zero or next to the other bound."""
    low, high = (np.full(encoding.size, bound, np.float64) for bound in (encoding.low, encoding.high))
    start = np.where(np.isfinite(low), low, np.minimum(high - 2, -1))
    return start, np.where(np.isfinite(high), high, np.maximum(start + 2, 1))


@compiled
class _Trials:
    run: Run
    genes: _Genes
    order: Array
    choices: Array
    costs: Array
    settled: int = state(0)

    def begin(self, row: Array, rng: Rng) -> None:
        self.genes.randomise(row, rng)
        rng.shuffle(self.order)
        self.settled, self.costs[0] = 0, self.run.evaluate(row)

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        if self.settled == len(row) or not self.run.going():
            return 0
        unsettled = self.order[self.settled :]
        count = min(len(self.choices), 1 + self.genes.alternatives(len(unsettled)))
        elements[0], scores[0] = 0, self.costs[0]
        for trial in range(1, count):
            self.choices[trial] = self.genes.alternative(row, unsettled, trial, self.run.rng)
            undoing = self.genes.choose(row, unsettled[0], self.choices[trial])
            self.costs[trial] = self.run.evaluate(row)
            elements[trial], scores[trial] = trial, self.costs[trial]
            self.genes.choose(row, unsettled[0], undoing)
        return count

    def add(self, row: Array, element: int) -> None:
        if element > 0:
            self.genes.choose(row, self.order[self.settled], self.choices[element])
            self.costs[0] = self.costs[element]
        self.settled += 1


@compiled
class _Places:
    """A choice is the unsettled place with which to swap."""

    def randomise(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = index
        rng.shuffle(row)

    def alternatives(self, unsettled: int) -> int:
        return unsettled - 1

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        drawn = trial + rng.below(len(unsettled) - trial)
        unsettled[trial], unsettled[drawn] = unsettled[drawn], unsettled[trial]
        return float(unsettled[trial])

    def choose(self, row: Array, gene: int, choice: float) -> float:
        row[gene], row[int(choice)] = row[int(choice)], row[gene]
        return choice


@compiled
class _Values:
    """A choice is the gene's new value."""

    def choose(self, row: Array, gene: int, choice: float) -> float:
        before, row[gene] = float(row[gene]), choice
        return before


@compiled
class _Bits(_Values):
    def randomise(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.below(2)

    def alternatives(self, unsettled: int) -> int:
        return 1

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        return 1.0 - float(row[unsettled[0]])


@compiled
class _Reals(_Values):
    low: Array
    high: Array

    def randomise(self, row: Array, rng: Rng) -> None:
        for index in range(len(row)):
            row[index] = rng.between(self.low[index], self.high[index])

    def alternatives(self, unsettled: int) -> int:
        return 2**31

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        return rng.between(self.low[unsettled[0]], self.high[unsettled[0]])
