"""From two parents to a priced child."""

from heurx import Array, Crossover, Run, compiled, copy_into, helper
from heurx_ga.improvement import Improvement
from heurx_ga.mutation import Mutation, MutationRate
from heurx_ga.population import Population, differences


@compiled
class Breeder:
    run: Run
    crossover: Crossover
    crossover_probability: float
    mutation_rate: MutationRate
    mutation: Mutation
    improvement: Improvement

    @helper(inline=False)
    def breed(self, population: Population, first: int, second: int, child: int) -> bool:
        """Put a child of two ranks into a spare one. False, with no child, once the budget is spent."""
        run, row = self.run, population.row(child)
        if not run.going():
            return False
        if run.rng.unit() < self.crossover_probability:
            self.crossover.cross(population.row(first), population.row(second), row, run.rng)
        else:
            copy_into(row, population.row(first))
        self.mutation.finish(row, self._moves_for(row, population.row(first), population.row(second)))
        self.improvement.improve(row)
        population.record(child, run.solution)
        return run.going()

    def _moves_for(self, child: Array, first: Array, second: Array) -> int:
        moves = self.mutation_rate.moves(self.run.rng)
        if moves == 0 and self.mutation_rate.mutate_clones:
            return int(differences(child, first) == 0 or differences(child, second) == 0)
        return moves
