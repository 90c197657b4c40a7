"""Improves one member with what its mate has to offer."""

import math

import numpy as np

from heurx import Change, IncrementalCrossover, Run, Scene, compiled, helper
from heurx_ga.population import Population
from heurx_ga.transfers.census import Census, new_census


@compiled
class Assembly:
    run: Run
    population: Population
    crossover: IncrementalCrossover
    crossover_probability: float
    census: Census
    change: Change

    @helper(inline=False)
    def take_on_founders(self) -> int:
        """Count this worker's founders, and return how many there are.

        The best of earlier populations replaces the worst of them; entropy keeps it from taking over.
        """
        run, population = self.run, self.population
        if run.best_cost < population.cost(0):
            slot = population.ranking[population.size - 1]
            run.store_best(population.rows[slot])
            population.costs[slot], population.violations[slot] = run.best_cost, run.best_violation
        self.census.clear()
        for rank in range(population.size):
            self.count(population.ranking[rank], 1)
        return population.size

    @helper(inline=False)
    def count(self, slot: int, step: int) -> None:
        """Add a member's attributes to the census, or with a step of -1 take them out."""
        listed = self.change.added
        self.census.add(listed[: self.crossover.attributes_of(self.population.rows[slot], listed)], step)

    @helper(inline=False)
    def breed(self, slot: int, mate: int, weight: float) -> None:
        """Replace the member in `slot` by its child with `mate`, at this price of entropy."""
        run, rows, costs = self.run, self.population.rows, self.population.costs
        # The child counts even if it is a copy, or a converged population would never use up its budget.
        if not run.spend() or run.rng.unit() >= self.crossover_probability:
            return
        changed = False
        for transfer in range(self.crossover.pair(rows[slot], rows[mate], run.rng)):
            delta = self._price(transfer, weight) if run.spend() else math.inf
            if delta < math.inf:
                self.crossover.apply()
                self.census.record(self.change)
                costs[slot] += delta
                changed = True
        if changed:
            self.crossover.store(rows[slot])
            if run.improves(costs[slot] - run.best_cost):
                run.adopt(rows[slot], costs[slot], self.population.violations[slot])

    def _price(self, transfer: int, weight: float) -> float:
        """The transfer's delta, or infinity if it is not worth making."""
        estimate, unit = self.crossover.estimate(transfer, self.change)
        price = weight * abs(unit)
        if not self._is_worth(estimate, price):
            return math.inf
        delta = self.crossover.delta(transfer, 0.0, self.change, self.run.rng)
        return delta if self._is_worth(delta, price) else math.inf

    def _is_worth(self, delta: float, price: float) -> bool:
        if delta > 0:
            return False
        sameness = self.census.sameness_gained(self.change)
        return delta + price * sameness < 0 or sameness < 0


def new_assembly(scene: Scene, population: Population, crossover_probability: float) -> Assembly:
    crossover = scene.part("crossover")
    change = Change(np.zeros(crossover.width(), np.int64), np.zeros(crossover.width(), np.int64))
    census = new_census(scene, crossover.attributes())
    return Assembly(scene.run, population, crossover, crossover_probability, census, change)
