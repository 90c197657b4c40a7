"""The loop of the genetic algorithm (Holland 1975). `transfers/evolution.py` has that of edge assembly."""

import math

from heurx import Array, Rng, Run, Teammate, compiled, helper, in_python
from heurx_ga import steps
from heurx_ga.breeder import Breeder
from heurx_ga.initial import InitialPopulation
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement, Selection
from heurx_ga.schedule import Schedule

MIGRATION_INTERVAL = 50


@compiled
class Generation:
    """A base for replacements, which say how many children there are and whom each replaces."""

    selection: Selection

    def renew(self, population: Population, breeder: Breeder, rng: Rng) -> None:
        for birth in range(self.births(population)):
            first, second = self.select(population, birth, rng)
            child = population.size + birth
            breeder.cross(population, first, second, child)
            breeder.mutate(population, first, second, child)
            if not breeder.improve(population, child):
                return
            self.replace(population, first, second, child)
        self.finish(population)

    def births(self, population: Population) -> int:
        return population.size

    def select(self, population: Population, birth: int, rng: Rng) -> tuple[int, int]:
        return self.selection.choose(population, rng), self.selection.choose(population, rng)

    def replace(self, population: Population, first: int, second: int, child: int) -> None:
        """Let a child take a member's place at once, or leave it in its spare one."""

    def finish(self, population: Population) -> None:
        """Leave the population in order, once all the children are born."""


@compiled
class Evolution:
    """A population starts afresh after `patience` generations without a better member; never if that is 0.

    Each worker is an island, with a population of its own.
    """

    run: Run
    schedule: Schedule
    initial: InitialPopulation
    breeder: Breeder
    replacement: Replacement
    patience: int
    teammate: Teammate
    emigrants: Array

    def search(self) -> None:
        run, population = self.run, self.initial.population
        while self.initial.fill():
            best, stalled = math.inf, 0
            while not 0 < self.patience <= stalled:
                if not self.schedule.next_generation():
                    return
                before = population.cost(0)
                best = min(best, before)
                self.replacement.renew(population, self.breeder, run.rng)
                stalled = 0 if run.improves(population.cost(0) - best) else stalled + 1
                if run.recording():
                    self._note_survivors(population, before)
                if self.teammate.size > 1 and self.schedule.generations % MIGRATION_INTERVAL == 0:
                    self._migrate(population)

    @helper(inline=False)
    def _migrate(self, population: Population) -> None:
        """The best of the worker before this one replaces the worst here, until a worker has finished."""
        teammate, spare, worst = self.teammate, population.size, population.size - 1
        self.emigrants[teammate.index] = population.ranking[0]
        if not teammate.meet():
            return
        population.copy_from(self.emigrants[teammate.index - 1], spare)
        if teammate.meet() and population.cost(spare) < population.cost(worst):
            population.replace_worst(spare, True)

    @in_python
    def _note_survivors(self, population: Population, before: float) -> None:
        steps.note_survivors(self.run, population, population.ranking[: population.size], before)
