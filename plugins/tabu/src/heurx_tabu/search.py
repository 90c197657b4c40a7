"""The loop of tabu search (Glover 1989, 1990)."""

import math

from heurx import Change, Move, Neighbourhood, Run, TabuMemory, compiled, helper, in_python, state

from .candidates import Candidate, beats, no_candidate
from .frequencies import Frequencies
from .restarts import NoRestarts, Restarts
from .scans import CachedScan, FullScan
from .steps import TabuSteps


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
    steps: TabuSteps
    aspiration_level: float = state(math.inf)
    forced_moves: int = state(0)

    def search(self) -> None:
        run, nothing = self.run, no_candidate(self.neighbourhood, self.run.rng)
        self.scan.begin()
        self.restarts.begin()
        while run.next_iteration():
            if run.recording():
                self._note_scan()
            priced = run.evaluations
            best = self.scan.best(self, nothing)
            # An empty scan counts, or a search with no moves would never use up its budget.
            run.spend(int(run.evaluations == priced))
            if self.restarts.is_due(best.delta):
                self._forget()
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
            if run.recording():
                self._note_candidate(move, delta)
            # A score is never below its delta, so most moves need no look at the memories.
            if delta < (math.inf if best.expiry else best.score):
                candidate = self._judged(move, delta)
                best = candidate if beats(candidate, best) else best
                if self.is_good_enough(best):
                    break
        return best

    def is_good_enough(self, best: Candidate) -> bool:
        return self.first_improvement and best.expiry == 0 and not self.run.improves(-best.delta)

    def expiry_of(self, move: Move) -> int:
        """The last iteration in which the move is tabu."""
        self.change.read(self.neighbourhood, move)
        return self.memory.expiry(self.change)

    def aspires(self, delta: float) -> bool:
        """Whether a move gives the best solution of this walk, which began at the last return."""
        cost = self.run.solution.cost
        return self.aspiration and self.run.improves(cost + delta - min(cost, self.aspiration_level))

    def _judged(self, move: Move, delta: float) -> Candidate:
        if self.aspires(delta):
            return Candidate(0, delta, delta, move)
        expiry = self.expiry_of(move)
        if expiry >= self.run.iterations:
            return Candidate(expiry, delta, delta, move)
        penalty = 0.0 if self.run.improves(delta) else self.frequencies.penalty(self.change)
        return Candidate(0, delta + penalty, delta, move)

    @helper(inline=False)
    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        """Make a move, and make it tabu to undo."""
        run = self.run
        if run.recording():
            self._note_move(move, delta)
        self.aspiration_level = min(self.aspiration_level, run.solution.cost)
        self.change.read(neighbourhood, move)
        self.memory.record(self.change, run.iterations, run.rng)
        self.frequencies.record(self.change, delta)
        self.scan.make(neighbourhood, move, delta)

    def _forget(self) -> None:
        self.aspiration_level = math.inf
        self.memory.clear()
        self.scan.reopen()

    @in_python
    def _note_scan(self) -> None:
        self.steps.begin(self)

    @in_python
    def _note_candidate(self, move: Move, delta: float) -> None:
        self.steps.candidate(self, move, delta)

    @in_python
    def _note_move(self, move: Move, delta: float) -> None:
        self.steps.making(self, move, delta)
