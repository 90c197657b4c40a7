"""Greedy scores for a problem that has none, from its cost function alone.

From a random solution, the genes are settled in random order. The candidates for a gene are its present
value and a few others, and the score of each is the cost of the whole solution with that value.
"""

import numpy as np

from heurx import Array, Genes, GreedyScores, Rng, Run, Scene, compiled, copy_into, in_python, state


def trial_scores(scene: Scene, trials: int) -> GreedyScores | None:
    """None if the encoding has no genes."""
    encoding = scene.instance.encoding
    genes, rows = encoding.genes(scene), np.zeros((trials, encoding.size), encoding.dtype)
    return genes and _Trials(scene.run, genes, np.arange(encoding.size), rows, np.zeros(trials))


@compiled
class _Trials:
    """Trial 0 leaves the gene as it is."""

    run: Run
    genes: Genes
    order: Array
    rows: Array
    costs: Array
    settled: int = state(0)

    def begin(self, row: Array, rng: Rng) -> None:
        self.genes.construct(row, rng)
        rng.shuffle(self.order)
        self.settled, self.costs[0] = 0, self.run.evaluate(row)

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        if self.settled == len(row) or not self.run.going():
            return 0
        elements[0], scores[0] = 0, self.costs[0]
        for trial in range(1, len(self.rows)):
            copy_into(self.rows[trial], row)
            if not self.genes.vary(self.rows[trial], self.order[self.settled], trial - 1, self.run.rng):
                return trial
            self.costs[trial] = self.run.evaluate(self.rows[trial])
            elements[trial], scores[trial] = trial, self.costs[trial]
        return len(self.rows)

    def add(self, row: Array, element: int) -> None:
        if element > 0:
            copy_into(row, self.rows[element])
            self.costs[0] = self.costs[element]
        self.settled += 1

    @in_python
    def describe(self, element: int) -> str:
        """For recorded steps."""
        gene = self.order[self.settled]
        return f"x[{gene}]={self.rows[element, gene]:.4g}" if element else f"x[{gene}] as it is"
