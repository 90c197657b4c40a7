"""Greedy scores for a problem that has none, from its cost function alone.

From a random solution, the genes are settled in random order. The candidates for a gene are its present
value and a few others, and the score of each is the cost of the whole solution with that value.
"""

from typing import Protocol

import numpy as np

from heurx import (
    Array,
    Bits,
    Construction,
    GreedyScores,
    Permutation,
    RandomBits,
    RandomPermutation,
    RandomReals,
    Reals,
    Rng,
    Run,
    Scene,
    compiled,
    state,
)


class _Genes(Protocol):
    def begin(self, rng: Rng) -> None:
        """Get ready for a new solution."""

    def alternatives(self, unsettled: int) -> int:
        """How many other choices a gene has, when this many genes are unsettled."""

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        """Another choice for the gene `unsettled[0]`; trials count from 1."""

    def choose(self, row: Array, gene: int, choice: float) -> float:
        """Make a choice, and return the one that undoes it."""


def trial_scores(scene: Scene, trials: int) -> GreedyScores | None:
    """None if the encoding is not one of core's."""
    encoding = scene.instance.encoding
    genes: _Genes
    if isinstance(encoding, Permutation):
        start, genes = RandomPermutation().build(scene), _Places()
    elif isinstance(encoding, Bits):
        start, genes = RandomBits().build(scene), _Bits()
    elif isinstance(encoding, Reals):
        start = RandomReals().build(scene)
        genes = _Reals(start, np.zeros((trials - 1, encoding.size), encoding.dtype))
    else:
        return None
    return _Trials(scene.run, start, genes, np.arange(encoding.size), np.zeros(trials), np.zeros(trials))


@compiled
class _Trials:
    run: Run
    start: Construction
    genes: _Genes
    order: Array
    choices: Array
    costs: Array
    settled: int = state(0)

    def begin(self, row: Array, rng: Rng) -> None:
        self.start.construct(row, rng)
        self.genes.begin(rng)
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

    def begin(self, rng: Rng) -> None:
        pass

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
    def begin(self, rng: Rng) -> None:
        pass

    def alternatives(self, unsettled: int) -> int:
        return 1

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        return 1.0 - float(row[unsettled[0]])


@compiled
class _Reals(_Values):
    """The alternatives come from random solutions."""

    random: Construction
    donors: Array

    def begin(self, rng: Rng) -> None:
        for donor in range(len(self.donors)):
            self.random.construct(self.donors[donor], rng)

    def alternatives(self, unsettled: int) -> int:
        return len(self.donors)

    def alternative(self, row: Array, unsettled: Array, trial: int, rng: Rng) -> float:
        return float(self.donors[trial - 1, unsettled[0]])
