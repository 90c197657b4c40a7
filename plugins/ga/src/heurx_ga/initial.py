"""The initial population, whose size follows from what its members turn out to cost."""

import attrs

from heurx import Construction, Run, Scene, compiled, helper, state
from heurx_ga.improvement import Improvement, new_improvement
from heurx_ga.population import Population, new_population
from heurx_ga.schedule import Schedule

_MOST_GENES = 2**26


@attrs.frozen
class Sizing:
    """Filling it takes `share` of the budget that is left, and makes from `fewest` to `most` members.

    It stops at `usual` members if those took less than `early_share`, as there is then time to start again
    with twice as many.
    """

    fewest: int
    usual: int
    most: int
    share: float
    early_share: float

    def for_one_of(self, workers: int, genes: int) -> "Sizing":
        most = max(self.fewest, min(self.most, _MOST_GENES // max(1, genes)))
        sizes = (max(2, -(-size // workers)) for size in (self.fewest, min(self.usual, most), most))
        return attrs.evolve(self, **dict(zip(("fewest", "usual", "most"), sizes, strict=True)))


@compiled
class InitialPopulation:
    run: Run
    schedule: Schedule
    population: Population
    construction: Construction
    improvement: Improvement
    fewest: int
    usual: int
    most: int
    share: float
    early_share: float
    fillings: int = state(0)
    largest: int = state(0)

    @helper(inline=False)
    def fill(self) -> bool:
        """Start a population afresh. False if the budget ran out first."""
        run, population, began = self.run, self.population, self.schedule.spent()
        population.clear()
        while self._wants_more(self.schedule.spent_since(began)) and run.going():
            row = population.row(population.size)
            if self.fillings == population.size == 0:
                run.solution.store(row)
            else:
                self.construction.construct(row, run.rng)
                run.evaluate(row)
            self.improvement.improve(row)
            population.record(population.size, run.solution)
            population.size += 1
        population.sort()
        self.fillings += 1
        self.usual, self.largest = min(2 * self.usual, self.most), max(self.largest, population.size)
        return run.going()

    def _wants_more(self, spent: float) -> bool:
        size = self.population.size
        if size == self.most or (size == self.usual and spent < self.early_share):
            return False
        return size < self.fewest or spent < self.share


def initial_population(scene: Scene, schedule: Schedule, sizing: Sizing) -> InitialPopulation:
    own = sizing.for_one_of(scene.team.size, scene.instance.encoding.size)
    parts = new_population(scene, own.most), scene.part("construction"), new_improvement(scene)
    return InitialPopulation(scene.run, schedule, *parts, *attrs.astuple(own))
