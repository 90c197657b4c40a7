"""The loop of tabu search (Glover 1989, 1990)."""

import math

from heurx import Change, Move, Neighbourhood, Run, TabuMemory, compiled, helper, state

from .candidates import Candidate, beats, no_candidate
from .frequencies import Frequencies
from .restarts import NoRestarts, Restarts
from .scans import CachedScan, FullScan


@compiled
class TabuWalk:
    run: Run
    neighbourhood: Neighbourhood
    scan: FullScan | CachedScan
    memory: TabuMemory
    frequencies: Frequencies
    restarts: Restarts | NoRestarts
    change: Change
    aspiration: bool
    first_improvement: bool
    aspiration_level: float = state(math.inf)
    forced_moves: int = state(0)

    def search(self) -> None:
        run, nothing = self.run, no_candidate(self.neighbourhood, self.run.rng)
        self.scan.begin()
        self.restarts.begin()
        while run.next_iteration():
            best = self.scan.best(self, nothing)
            if self.restarts.is_due(best.delta):
                self.aspiration_level = math.inf
                self.memory.clear()
                self.scan.reopen()
                self.restarts.return_and_kick(self)
            elif best.delta < math.inf:
                self.forced_moves += best.expiry > 0
                self.make(self.neighbourhood, best.move, best.delta)
            elif not self.scan.look_elsewhere():
                return

    @helper(inline=False)
    def best_at(self, site: int, best: Candidate) -> Candidate:
        """Scan the moves of a site for one that beats `best`."""
        run, neighbourhood = self.run, self.neighbourhood
        for index in range(neighbourhood.moves_at(site)):
            move = neighbourhood.move_at(site, index)
            delta = run.price(neighbourhood, move)
            # A score is never below its delta, so most moves need no look at the memories.
            if delta < (math.inf if best.expiry else best.score):
                candidate = self._judged(move, delta)
                best = candidate if beats(candidate, best) else best
                if self.is_good_enough(best):
                    break
        return best

    def is_good_enough(self, best: Candidate) -> bool:
        return self.first_improvement and best.expiry == 0 and not self.run.improves(-best.delta)

    def _judged(self, move: Move, delta: float) -> Candidate:
        """The tabu test, which a move to a new best solution is spared."""
        run, change = self.run, self.change
        if self.aspiration and run.improves(run.solution.cost + delta - self._lowest()):
            return Candidate(0, delta, delta, move)
        change.read(self.neighbourhood, move)
        expiry = self.memory.expiry(change)
        if expiry >= run.iterations:
            return Candidate(expiry, delta, delta, move)
        penalty = 0.0 if run.improves(delta) else self.frequencies.penalty(change)
        return Candidate(0, delta + penalty, delta, move)

    @helper(inline=False)
    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        """Make a move, and make it tabu to undo."""
        run, self.aspiration_level = self.run, self._lowest()
        self.change.read(neighbourhood, move)
        self.memory.record(self.change, run.iterations, run.rng)
        self.frequencies.record(self.change, delta)
        self.scan.make(neighbourhood, move, delta)

    def _lowest(self) -> float:
        """The lowest cost of this walk, which began at the last return."""
        return min(self.aspiration_level, self.run.solution.cost)
