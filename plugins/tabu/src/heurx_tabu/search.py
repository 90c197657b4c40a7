"""The loop of tabu search."""

import math

from heurx import Descent, Move, Neighbourhood, Run, Snapshot, compiled, helper, state

from .referee import Referee
from .scans import CachedScan, FullScan


@compiled
class TabuWalk:
    run: Run
    neighbourhood: Neighbourhood
    referee: Referee
    scan: FullScan | CachedScan
    descent: Descent
    elite: Snapshot
    descends_first: bool
    return_after: int
    diversification: int
    last_return: int = state(0)
    forced_moves: int = state(0)
    returns: int = state(0)

    def search(self) -> None:
        run, nothing = self.run, self.referee.no_offer()
        self._begin()
        while run.next_iteration():
            offer = self.scan.best(nothing)
            if offer.delta < math.inf:
                self.forced_moves += offer.expiry > 0
                self._make(offer.move, offer.delta)
            elif not self.return_after and not self.descends_first:
                return
            stalled = run.iterations - max(run.best_iteration, self.last_return)
            if offer.delta == math.inf or stalled >= self.return_after > 0:
                self._start_elsewhere()

    def _begin(self) -> None:
        """A window sees little of a poor start, so its plain improvements are made first."""
        if self.descends_first:
            self.descent.wake_all()
            while self.run.next_iteration() and self.descent.step():
                pass
        self.elite.save()
        self.scan.restart_at(self.run.rng.below(self.neighbourhood.sites()))

    @helper(inline=False)
    def _make(self, move: Move, delta: float) -> None:
        run, solution = self.run, self.run.solution
        self.referee.record(move)
        self.scan.note(move)
        run.apply(self.neighbourhood, move, delta)
        # A tie counts, so that the search drifts across a plateau.
        as_good = solution.objective() <= run.best_objective + solution.tolerance()
        if self.return_after and as_good and solution.violation <= run.best_violation:
            self.elite.save()

    def _start_elsewhere(self) -> None:
        run, neighbourhood = self.run, self.neighbourhood
        self.last_return = run.iterations
        if self.return_after:
            self.returns += 1
            run.restore(self.elite)
            self.referee.memory.clear()
        self.scan.restart_at(run.rng.below(neighbourhood.sites()))
        for _ in range(self.diversification):
            site = self.scan.recent_site()
            if neighbourhood.moves_at(site):
                move = neighbourhood.move_at(site, run.rng.below(neighbourhood.moves_at(site)))
                delta = run.price(neighbourhood, move)
                if delta < math.inf:
                    self._make(move, delta)
