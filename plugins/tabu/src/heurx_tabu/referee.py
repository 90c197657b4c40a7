"""Ranks moves by the short-term memory, aspiration and the long-term frequency memory."""

import math
from typing import NamedTuple

from heurx import Change, Move, Neighbourhood, Run, TabuMemory, compiled, helper, state

from .table import Table

BARRED = 1 << 62


class Offer(NamedTuple):
    """A priced move. One that is allowed has `expiry` 0, and beats any that is tabu; then `score` decides."""

    expiry: int
    score: float
    delta: float
    move: Move


@helper
def beats(expiry: int, score: float, other: Offer) -> bool:
    return expiry < other.expiry or (expiry == other.expiry and score < other.score)


@helper
def cost_of_a_value(run: Run) -> float:
    """The scale of one move, such as a tour's mean edge."""
    return abs(run.best_cost) / len(run.solution.values)


@compiled
class Referee:
    run: Run
    neighbourhood: Neighbourhood
    memory: TabuMemory
    change: Change
    frequencies: Table
    penalty: float
    aspiration: bool
    lowest: float = state(math.inf)

    @helper(inline=False)
    def best_at(self, site: int, best: Offer) -> Offer:
        """The site's best move, if it beats `best`."""
        run, neighbourhood = self.run, self.neighbourhood
        for index in range(neighbourhood.moves_at(site)):
            move = neighbourhood.move_at(site, index)
            delta = run.price(neighbourhood, move)
            # A score is never below its delta, so most moves need no look at the memories.
            if delta < (math.inf if best.expiry else best.score):
                expiry, score = self._judge(move, delta)
                if beats(expiry, score, best):
                    best = Offer(expiry, score, delta, move)
        return best

    def no_offer(self) -> Offer:
        """What any move beats. It holds a move only to have the type of the others."""
        return Offer(BARRED, math.inf, math.inf, self.neighbourhood.random_move(self.run.rng))

    def record(self, move: Move) -> None:
        change, self.lowest = self.change, self._lowest()
        change.read(self.neighbourhood, move)
        self.memory.record(change, self.run.iterations, self.run.rng)
        for index in range(change.adds if self.penalty else 0):
            self.frequencies.put(change.added[index], self.frequencies.get(change.added[index]) + 1)

    def _lowest(self) -> float:
        """A penalised cost can lie below the best solution's, and aspiring to that again would cycle."""
        return min(self.lowest, self.run.solution.cost, self.run.best_cost)

    def _judge(self, move: Move, delta: float) -> tuple[int, float]:
        run, change = self.run, self.change
        if self.aspiration and run.improves(run.solution.cost + delta - self._lowest()):
            return 0, delta
        change.read(self.neighbourhood, move)
        expiry = self.memory.expiry(change)
        if expiry >= run.iterations:
            return expiry, delta
        if not self.penalty or run.improves(delta):
            return 0, delta
        times = 0
        for index in range(change.adds):
            times += self.frequencies.get(change.added[index])
        return 0, delta + self.penalty * times * cost_of_a_value(run)
