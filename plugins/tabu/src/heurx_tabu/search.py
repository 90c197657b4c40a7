"""The loop of tabu search."""

import math

from heurx import Descent, Move, Neighbourhood, Run, Snapshot, compiled, helper, state

from .jumps import Jumps, NoJumps
from .referee import Referee, cost_of_a_value
from .scans import CachedScan, FullScan


@compiled
class TabuWalk:
    """`elite` is where the search goes back to; a solution replaces it by costing at most `bar`."""

    run: Run
    neighbourhood: Neighbourhood
    referee: Referee
    scan: FullScan | CachedScan
    jumps: Jumps | NoJumps
    descent: Descent
    elite: Snapshot
    descends_first: bool
    return_after: int
    diversification: int
    slack: float
    elite_objective: float = state(math.inf)
    bar: float = state(math.inf)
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
        self.bar = self.elite_objective = self.run.best_objective
        self.scan.restart_at(self.run.rng.below(self.neighbourhood.sites()))

    @helper(inline=False)
    def _make(self, move: Move, delta: float) -> None:
        run, solution = self.run, self.run.solution
        self.referee.record(move)
        self.scan.note(self.neighbourhood, move)
        run.apply(self.neighbourhood, move, delta)
        if (
            self.return_after
            and solution.objective() <= self.bar
            and solution.violation <= run.best_violation
        ):
            self.elite.save()
            self.bar = self.elite_objective = solution.objective()

    def _start_elsewhere(self) -> None:
        run = self.run
        self.last_return = run.iterations
        if self.return_after:
            self.returns += 1
            run.restore(self.elite)
            self.referee.memory.clear()
        self.scan.restart_at(run.rng.below(self.neighbourhood.sites()))
        self.bar = run.best_objective
        if not self.jumps.jump():
            self._diversify()
        self.bar = self.elite_objective + self._slack()

    def _slack(self) -> float:
        """Even without slack a tie counts, so that the search drifts across a plateau."""
        run = self.run
        mean = self.slack * cost_of_a_value(run) * (1.0 - run.progress()) ** 3
        return run.solution.tolerance() - mean * math.log(1.0 - run.rng.unit())

    def _diversify(self) -> None:
        """A chain of random moves, each at a site that the one before touched."""
        run, neighbourhood = self.run, self.neighbourhood
        for _ in range(run.rng.below(2 * self.diversification) + 1 if self.diversification else 0):
            site = self.scan.recent_site()
            if neighbourhood.moves_at(site):
                move = neighbourhood.move_at(site, run.rng.below(neighbourhood.moves_at(site)))
                delta = run.price(neighbourhood, move)
                if delta < math.inf:
                    self._make(move, delta)
