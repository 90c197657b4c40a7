"""Generations of one population, which the whole team shares."""

import numpy as np

from heurx import Array, Scene, Teammate, compiled, copy_into, helper
from heurx_ga.transfers.assembly import Assembly
from heurx_ga.transfers.pace import Pace
from heurx_ga.transfers.roster import Roster, new_roster


@compiled
class Rounds:
    """In each generation the members are shuffled and dealt out, and each worker breeds its hand in a ring.

    A worker writes only to its hand and its own counts, and reads the others' only between two meetings, so
    the result does not depend on who is faster. `kept` has the share of members that each can afford.
    """

    assembly: Assembly
    roster: Roster
    pace: Pace
    teammate: Teammate
    kept: Array
    fewest: int
    restart: bool

    def begin(self) -> bool:
        self.roster.founded[self.teammate.index] = self.assembly.take_on_founders()
        self.kept[self.teammate.index] = 1.0
        if not self.teammate.meet():
            return False
        self.roster.gather()
        self.pace.begin()
        return self._take_stock()

    def advance(self) -> bool:
        hand = self.roster.deal()
        for place in range(len(hand)):
            self.assembly.breed(hand[place - 1], hand[place], self.pace.weight())
        self.kept[self.teammate.index] = self.pace.end_generation()
        return self._take_stock()

    def converged(self) -> bool:
        return self.restart and self.pace.is_over()

    @helper(inline=False)
    def _take_stock(self) -> bool:
        roster, census, workers = self.roster, self.assembly.census, self.teammate.size
        if not self.teammate.meet():
            return False
        self.pace.note_best(roster.least_cost())
        if workers > 1:
            census.pool()
        size, share = roster.size, 0.0
        for worker in range(workers):
            share += self.kept[worker] / workers
        while roster.size > max(self.fewest, share * size + 0.5) and not self.converged():
            roster.drop_worst()
        if not self.teammate.meet():
            return False
        if workers > 1:
            copy_into(census.counts, census.agreed)
        for place in range(roster.size + self.teammate.index, size, workers):
            self.assembly.count(roster.slots[place], -1)
        return True


def new_rounds(scene: Scene, assembly: Assembly, pace: Pace, fewest: int, restart: bool) -> Rounds:
    team = scene.team
    team.method = "one population, whose pairs are dealt out afresh in each generation"
    roster, kept = (
        new_roster(scene, assembly.population.costs),
        team.shared("kept", lambda: np.ones(team.size)),
    )
    return Rounds(assembly, roster, pace, scene.teammate, kept, fewest, restart)
