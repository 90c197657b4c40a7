"""Mutation by any neighbourhood, together with the repair and the pricing of the child."""

import math

from heurx import Array, Neighbourhood, Rng, Run, Scene, compiled


@compiled
class MutationRate:
    """Each of `trials` chances, one for the child or one for each gene, makes a move with `probability`."""

    probability: float
    trials: int
    mutate_clones: bool

    def moves(self, rng: Rng) -> int:
        if self.probability <= 0 or self.probability >= 1:
            return self.trials if self.probability > 0 else 0
        # The gaps between mutations are geometric, so a long row costs no more than a short one.
        moves, trial, log_miss = 0, 0.0, math.log1p(-self.probability)
        while True:
            trial += math.log(1.0 - rng.unit()) / log_miss
            if trial >= self.trials:
                return moves
            moves, trial = moves + 1, math.floor(trial) + 1.0


@compiled
class Mutation:
    """This base makes no moves."""

    run: Run

    def finish(self, row: Array, moves: int) -> None:
        """Make random moves on a child and repair it. It ends as the run's solution, and in `row`."""
        self._price(row)

    def _price(self, row: Array) -> float:
        self.run.solution.repair(row, self.run.rng)
        return self.run.evaluate(row)


def new_mutation(scene: Scene, probability: float) -> Mutation:
    if probability == 0 or not scene.has("neighbourhood"):
        return Mutation(scene.run)
    neighbourhood = scene.part("neighbourhood")
    return (_RowMutation if neighbourhood.offers("mutate") else _PricedMutation)(scene.run, neighbourhood)


@compiled
class _RowMutation(Mutation):
    neighbourhood: Neighbourhood

    def finish(self, row: Array, moves: int) -> None:
        for _ in range(moves):
            self.neighbourhood.mutate(row, self.run.rng)
        self._price(row)


@compiled
class _PricedMutation(_RowMutation):
    """For moves that can only be made on the run's solution, which costs an evaluation each."""

    def finish(self, row: Array, moves: int) -> None:
        run, solution = self.run, self.run.solution
        if self._price(row) == math.inf or moves == 0:
            return
        for _ in range(moves):
            move = self.neighbourhood.random_move(run.rng)
            delta = run.price(self.neighbourhood, move)
            if delta < math.inf:
                run.apply(self.neighbourhood, move, delta)
        solution.store(row)
        if solution.violation > 0:
            self._price(row)
