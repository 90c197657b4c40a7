"""Generations of one population that the whole team shares, paced to converge as the budget ends."""

import math

import numpy as np

from heurx import Array, Rng, Scene, Teammate, compiled, copy_into, helper, state
from heurx_ga.schedule import Schedule
from heurx_ga.transfers.assembly import Assembly

_PATIENCE = 10


@compiled
class Rounds:
    """In each generation the members are shuffled and dealt out, and each worker breeds its hand in a ring.

    A worker writes only to its hand and its own counts, and reads the others' only between two meetings,
    so the result does not depend on who is faster. Every `dealer` is in the same state, and deals alike.
    """

    assembly: Assembly
    schedule: Schedule
    teammate: Teammate
    dealer: Rng
    founded: Array
    members: Array
    weight: float
    span: int
    restart: bool
    size: int = state(0)
    began: float = state(0.0)
    generations: int = state(0)
    best: float = state(math.inf)
    stalled: int = state(0)

    def begin(self) -> bool:
        population = self.assembly.population
        self.assembly.recall_the_best()
        self.assembly.census.clear()
        for rank in range(population.size):
            self.assembly.enrol(population.ranking[rank])
        self.founded[self.teammate.index] = population.size
        if not self.teammate.meet():
            return False
        self._gather()
        self.began, self.generations, self.best = self.schedule.spent(), 0, math.inf
        return self._take_stock()

    def advance(self) -> bool:
        self.dealer.shuffle(self.members[: self.size])
        index, workers = self.teammate.index, self.teammate.size
        hand = self.members[self.size * index // workers : self.size * (index + 1) // workers]
        for place in range(len(hand)):
            self.assembly.breed(hand[place - 1], hand[place], self._weight_now())
        self.generations += 1
        return self._take_stock()

    def converged(self) -> bool:
        return self.restart and self.generations >= self.span and self.stalled >= _PATIENCE

    def _weight_now(self) -> float:
        left = 1.0 - min(1.0, max(self.generations / self.span, self.schedule.spent_since(self.began)))
        return self.weight * left * left

    def _gather(self) -> None:
        """A worker's founders are in the first of its slots, whatever their ranks."""
        slots_each, self.size = len(self.assembly.population.ranking), 0
        for worker in range(self.teammate.size):
            for founder in range(self.founded[worker]):
                self.members[self.size] = worker * slots_each + founder
                self.size += 1
        ranking = self.assembly.population.ranking
        for rank in range(slots_each):
            ranking[rank] = self.teammate.index * slots_each + rank

    @helper(inline=False)
    def _take_stock(self) -> bool:
        census, costs, best = self.assembly.census, self.assembly.population.costs, math.inf
        if not self.teammate.meet():
            return False
        for place in range(self.size):
            best = min(best, costs[self.members[place]])
        self.best, self.stalled = best, 0 if best < self.best else self.stalled + 1
        if self.teammate.size == 1:
            return True
        census.pool()
        if not self.teammate.meet():
            return False
        copy_into(census.counts, census.agreed)
        return True


def new_rounds(
    scene: Scene, assembly: Assembly, schedule: Schedule, weight: float, span: int, restart: bool
) -> Rounds:
    team = scene.team
    team.method = "one population, whose pairs are dealt out afresh in each generation"
    dealer = Rng(team.shared("dealer", lambda: scene.rng.state ^ np.uint64(2**63)))
    founded = team.shared("founded", lambda: np.zeros(team.size, np.int64))
    members = np.zeros(len(assembly.population.costs), np.int64)
    return Rounds(assembly, schedule, scene.teammate, dealer, founded, members, weight, span, restart)
