"""The loop of edge assembly (after Nagata and Kobayashi 2013), for any incremental crossover."""

import math

from heurx import Change, IncrementalCrossover, Run, compiled, helper, in_python
from heurx_ga import steps
from heurx_ga.initial import InitialPopulation
from heurx_ga.transfers.pace import Pace
from heurx_ga.transfers.shared import SharedPopulation


@compiled
class EvolutionByTransfers:
    """In each generation the members stand in a random ring, and each takes what the next has to offer."""

    run: Run
    initial: InitialPopulation
    population: SharedPopulation
    crossover: IncrementalCrossover
    crossover_probability: float
    pace: Pace
    change: Change
    restart: bool

    def search(self) -> None:
        population, pace = self.population, self.pace
        while self.initial.fill() and self._begin():
            while not (pace.has_converged(population.least_cost) and self.restart):
                if not pace.schedule.next_generation():
                    return
                ring = population.mating_order()
                for place in range(len(ring)):
                    self._assemble(ring[place - 1], ring[place], pace.weight())
                if self.run.recording():
                    self._note_survivors()
                if not population.synchronise(pace.end_generation()):
                    return

    @helper(inline=False)
    def _assemble(self, slot: int, mate: int, weight: float) -> None:
        """Replace the member in `slot` by its child with `mate`, at this price of entropy."""
        run, members, changed = self.run, self.population.own, False
        # The child counts even if it is a copy, or a converged population would never use up its budget.
        if not run.spend() or run.rng.unit() >= self.crossover_probability:
            return
        if run.recording():
            self._note_parents(slot, mate)
        for transfer in range(self.crossover.pair(members.rows[slot], members.rows[mate], run.rng)):
            delta = self._price(transfer, weight) if run.spend() else math.inf
            if delta < math.inf:
                self.crossover.apply()
                self.population.frequencies.record(self.change)
                members.costs[slot] += delta
                changed = True
        if changed:
            self.crossover.store(members.rows[slot])
            if run.improves(members.costs[slot] - run.best_cost):
                run.adopt(members.rows[slot], members.costs[slot], members.violations[slot])
        if run.recording():
            self._note_child(slot)

    def _price(self, transfer: int, weight: float) -> float:
        """The transfer's delta, or infinity if it is not worth making."""
        estimate, unit = self.crossover.estimate(transfer, self.change)
        price = weight * abs(unit)
        if not (self._is_worth(estimate, price) and self.run.spend()):
            return math.inf
        delta = self.crossover.delta(transfer, 0.0, self.change, self.run.rng)
        return delta if self._is_worth(delta, price) else math.inf

    def _is_worth(self, delta: float, price: float) -> bool:
        if delta > 0:
            return False
        lost = self.population.frequencies.entropy_lost(self.change)
        return delta + price * lost < 0 or lost < 0

    def _begin(self) -> bool:
        """The best of earlier populations replaces the worst member; entropy keeps it from taking over."""
        run, members = self.run, self.population.own
        if run.best_cost < members.cost(0):
            slot = members.ranking[members.size - 1]
            run.store_best(members.rows[slot])
            members.costs[slot], members.violations[slot] = run.best_cost, run.best_violation
        self.pace.begin()
        return self.population.gather()

    @in_python
    def _note_parents(self, slot: int, mate: int) -> None:
        steps.note_parents(self.run, self.population.own, slot, mate)

    @in_python
    def _note_child(self, slot: int) -> None:
        steps.note_child(self.run, self.population.own, slot)

    @in_python
    def _note_survivors(self) -> None:
        shared = self.population
        steps.note_survivors(self.run, shared.own, shared.slots[: shared.size], shared.least_cost)
