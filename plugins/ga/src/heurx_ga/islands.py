"""Generations of whole children. Each worker has a population of its own, and passes on its best."""

import math

import numpy as np

from heurx import Array, Run, Scene, Teammate, compiled, helper, state
from heurx_ga.breeder import Breeder
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement

_GENERATIONS_APART = 50


@compiled
class Island:
    """It has converged after `patience` generations without a new best of its own; never if that is 0."""

    run: Run
    population: Population
    breeder: Breeder
    replacement: Replacement
    teammate: Teammate
    emigrants: Array
    patience: int
    best: float = state(math.inf)
    stalled: int = state(0)
    generations: int = state(0)

    def begin(self) -> bool:
        self.best, self.stalled = self.population.cost(0), 0
        return True

    def advance(self) -> bool:
        self.replacement.renew(self.population, self.breeder, self.run.rng)
        best = self.population.cost(0)
        self.stalled = 0 if self.run.improves(best - self.best) else self.stalled + 1
        self.best, self.generations = min(self.best, best), self.generations + 1
        if self.teammate.size > 1 and self.generations % _GENERATIONS_APART == 0:
            self._migrate()
        return True

    def converged(self) -> bool:
        return 0 < self.patience <= self.stalled

    @helper(inline=False)
    def _migrate(self) -> None:
        """The best of the worker before this one replaces the worst here, until a worker has finished."""
        population, teammate = self.population, self.teammate
        self.emigrants[teammate.index] = population.ranking[0]
        if not teammate.meet():
            return
        spare, worst = population.size, population.size - 1
        population.copy_from(self.emigrants[teammate.index - 1], spare)
        if not teammate.meet():
            return
        if population.cost(spare) < population.cost(worst) and not population.is_member(spare):
            population.replace(worst)


def new_island(scene: Scene, population: Population, breeder: Breeder, patience: int) -> Island:
    team = scene.team
    team.method = f"islands, each of which passes on its best every {_GENERATIONS_APART} generations"
    emigrants = team.shared("emigrants", lambda: np.zeros(team.size, np.int64))
    replacement = scene.part("replacement")
    return Island(scene.run, population, breeder, replacement, scene.teammate, emigrants, patience)
