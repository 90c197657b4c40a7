"""From two parents to a priced child. Parents and children are given by their ranks."""

from heurx import Crossover, Run, compiled, copy_into, helper, in_python
from heurx_ga import steps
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

    def breed(self, population: Population, first: int, second: int, child: int) -> bool:
        """All three steps, for a replacement with a loop of its own."""
        self.cross(population, first, second, child)
        self.mutate(population, first, second, child)
        return self.improve(population, child)

    def cross(self, population: Population, first: int, second: int, child: int) -> None:
        if self.run.recording():
            self._note_parents(population, first, second)
        if self.run.rng.unit() < self.crossover_probability:
            self.crossover.cross(
                population.row(first), population.row(second), population.row(child), self.run.rng
            )
        else:
            copy_into(population.row(child), population.row(first))

    @helper(inline=False)
    def mutate(self, population: Population, first: int, second: int, child: int) -> None:
        """The child is also repaired and priced, and so becomes the run's solution."""
        row, moves = population.row(child), self.mutation_rate.moves(self.run.rng)
        if moves == 0 and self.mutation_rate.mutate_clones:
            moves = int(
                min(differences(row, population.row(first)), differences(row, population.row(second))) == 0
            )
        self.mutation.finish(row, moves)

    def improve(self, population: Population, child: int) -> bool:
        """Apply any local search. False, and the child is not to be used, once the budget is spent."""
        self.improvement.improve(population.row(child))
        population.record(child, self.run.solution)
        if self.run.recording():
            self._note_child(population, child)
        return self.run.going()

    @in_python
    def _note_parents(self, population: Population, first: int, second: int) -> None:
        steps.note_parents(self.run, population, population.ranking[first], population.ranking[second])

    @in_python
    def _note_child(self, population: Population, child: int) -> None:
        steps.note_child(self.run, population, population.ranking[child])
