"""Greedy scores for a problem that has none, from its cost function alone.

From a random solution, the genes are settled in random order. The candidates for a gene are its present
value and a few others, and the score of each is the cost of the whole solution with that value.
"""

import numpy as np

from heurx import (
    Array,
    Bits,
    Construction,
    GreedyScores,
    Integers,
    Permutation,
    RandomBits,
    RandomIntegers,
    RandomPermutation,
    RandomReals,
    Reals,
    Rng,
    Run,
    Scene,
    compiled,
    state,
)
from heurx_grasp.genes import Genes, Labels, Numbers, Places


def trial_scores(scene: Scene, trials: int) -> GreedyScores | None:
    """None if the encoding is not one of core's."""
    encoding = scene.instance.encoding
    genes: Genes
    if isinstance(encoding, Permutation):
        start, genes = RandomPermutation().build(scene), Places()
    elif isinstance(encoding, Bits):
        start, genes = RandomBits().build(scene), Labels(2)
    elif isinstance(encoding, Integers):
        start, genes = RandomIntegers().build(scene), Labels(encoding.count)
    elif isinstance(encoding, Reals):
        start = RandomReals().build(scene)
        genes = Numbers(start, np.zeros((trials - 1, encoding.size), encoding.dtype))
    else:
        return None
    return _Trials(scene.run, start, genes, np.arange(encoding.size), np.zeros(trials), np.zeros(trials))


@compiled
class _Trials:
    run: Run
    start: Construction
    genes: Genes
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
