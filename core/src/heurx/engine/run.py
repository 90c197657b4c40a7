"""The run as a search sees it. It owns the counts, the limits and the best solution."""

import math
from collections.abc import Callable
from typing import Any

import attrs

from heurx.compiler import Array, Volatile, compiled, helper, in_python, state
from heurx.engine.delta_checks import NEVER, DeltaChecks
from heurx.engine.trace import Trace
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.operators import Construction
from heurx.protocols.rng import Rng
from heurx.protocols.solution import Snapshot, Solution

# After a drop of this many times what is left, the running cost is mostly rounding error.
_CANCELLATION = 1e6


@compiled
class Run:
    """Searches price and change the solution only through this, so that every promise holds for all."""

    solution: Solution
    rng: Rng
    best: Snapshot
    candidate: Snapshot
    trace: Trace
    checks: DeltaChecks
    between_chunks: Callable[[], None]

    iterations: int = state(0)
    evaluations: int = state(0)
    best_cost: float = state(math.inf)
    best_objective: float = state(math.inf)
    best_violation: float = state(math.inf)
    best_iteration: int = state(0)
    best_unsaved: bool = state(False)
    candidate_objective: float = state(math.inf)

    evaluation_limit: int = state(NEVER)
    iteration_limit: int = state(NEVER)
    stall_limit: int = state(NEVER)
    target: float = state(-math.inf)
    next_review: int = state(0)
    next_check: int = state(NEVER)

    ticks: int = state(0)
    pause_at: Volatile = state(NEVER)
    time_share: float = state(0.0)
    first_evaluation: int = state(0)
    share_per_evaluation: float = state(0.0)
    first_iteration: int = state(0)
    share_per_iteration: float = state(0.0)
    open_ended: bool = state(False)

    log: Any = attrs.field(default=None, init=False)

    def next_iteration(self) -> bool:
        """Begin an iteration, if the budget has one left: `while run.next_iteration():`."""
        if not self.going() or (self.iterations >= self.next_review and not self._review()):
            return False
        self.iterations += 1
        return True

    def going(self) -> bool:
        """Whether work may go on. Every loop that can last asks this, which is how the clock gets a turn."""
        self.ticks += 1
        if self.ticks >= self.pause_at:
            self._pause()
        return self.evaluations < self.evaluation_limit

    def progress(self) -> float:
        """The share of this search's budget that is spent, from 0 to 1.

        With only a stall or a target to stop at, it runs from 0 to 1 again and again, each time half as fast.
        """
        share = (self.evaluations - self.first_evaluation) * self.share_per_evaluation
        if share >= 1.0 and self.open_ended:
            self.first_evaluation = self.evaluations
            self.share_per_evaluation /= 2
        by_iterations = (self.iterations - self.first_iteration) * self.share_per_iteration
        return min(1.0, max(share, by_iterations, self.time_share))

    def recording(self) -> bool:
        """Whether this step is recorded. Without `steps`, what depends on this compiles to nothing."""
        return False

    @in_python
    def note(self, **fields: Any) -> None:
        """Add fields to the recorded step: `if run.recording(): run.note(level=level)`."""

    def spend(self, count: int = 1) -> bool:
        """Count candidates that the caller prices. False if they do not all fit, which spends the budget."""
        if not self.going():
            return False
        fits = count == 1 or count <= self.evaluation_limit - self.evaluations
        self.evaluations = self.evaluations + count if fits else self.evaluation_limit
        return fits

    def price(self, neighbourhood: Neighbourhood, move: Move) -> float:
        """The move's delta; infinity if it is not a number, or the budget is spent."""
        if not self.spend():
            return math.inf
        delta = float(neighbourhood.delta(move))
        if self.evaluations >= self.next_check:
            return self.checks.check(self, neighbourhood, move, delta)
        return delta if delta < math.inf else math.inf

    def improves(self, delta: float) -> bool:
        """Whether a delta lowers the cost by more than rounding."""
        return delta < -self.solution.tolerance()

    def apply(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        """Make a move whose delta is finite."""
        solution = self.solution
        if delta > 0 or solution.may_violate():
            self.keep_best()
        solution.cost += delta
        neighbourhood.apply(move)
        if -delta > _CANCELLATION * max(1.0, abs(solution.cost)):
            self.reprice()
        if delta < 0 or solution.may_violate():
            self._offer()

    def evaluate(self, row: Array) -> float:
        """Make `row` the current solution and price it in full; infinity if the budget is spent."""
        if not self.spend():
            return math.inf
        self._load(row)
        return self.solution.cost

    def evaluate_many(self, rows: Array, costs: Array, violations: Array) -> int:
        """Price a batch of rows in full, and return how many of them the budget allowed."""
        self.foresee(rows)
        for index in range(len(rows)):
            if not self.spend():
                return index
            self._load(rows[index])
            costs[index], violations[index] = self.solution.cost, self.solution.violation
        return len(rows)

    def foresee(self, rows: Array) -> None:
        """Say which rows will be priced next, so that a solution which can may price them all at once."""
        self.solution.foresee(rows[: max(0, min(len(rows), self.evaluation_limit - self.evaluations))])

    @helper(inline=False)
    def reprice(self) -> bool:
        """Work out the current solution's cost afresh. False if the budget is spent."""
        if not self.spend():
            return False
        self._reprice()
        return True

    def commit(self, cost: float) -> None:
        """Take on a change that the caller made in place, after `keep_best`, and priced at this cost."""
        self.solution.cost = cost if cost < math.inf else math.inf
        self._offer()

    def adopt(self, row: Array, cost: float, violation: float = 0.0) -> None:
        """Make `row`, which has been priced before, the current solution."""
        self.keep_best()
        self.solution.cost, self.solution.violation = cost, violation
        self.solution.load(row)
        self._offer()

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a saved solution, such as `run.best`."""
        self.keep_best()
        snapshot.restore()

    def keep_best(self) -> None:
        """The best is saved only when it is about to be left, so a string of improvements costs nothing."""
        if self.best_unsaved:
            self._save_best()

    def note_candidate(self) -> None:
        """The solution is a trial that will be taken back. Keep it if it is a record, lest an error come."""
        objective = self.solution.objective()
        if self.solution.violation <= 0 and objective < self.candidate_objective:
            self.candidate_objective = objective
            self.candidate.save()

    def construct(self, construction: Construction, row: Array) -> None:
        """Make the first solution; there is one even if the time is already up."""
        self.evaluations += 1
        construction.construct(row, self.rng)
        self._load(row)

    def begin_with(self, row: Array) -> None:
        """Take the user's start, which is left in `row` as the problem has repaired it."""
        self.evaluations += 1
        self.solution.repair(row, self.rng)
        self._load(row)

    def store_best(self, row: Array) -> None:
        """Write the best solution so far into `row`."""
        self.keep_best()
        self.best.store(row)

    @helper(inline=False)
    def _load(self, row: Array) -> None:
        self.keep_best()
        self.solution.load(row)
        self._reprice()
        self._offer()

    @helper(inline=False)
    def _reprice(self) -> None:
        cost = float(self.solution.evaluate())
        self.solution.cost = cost if cost < math.inf else math.inf

    @helper(inline=False)
    def _save_best(self) -> None:
        self.best.save()
        self.best_unsaved = False

    @helper(inline=False)
    def _review(self) -> bool:
        """Whether iterations may go on. This and the trace wait for the first count that can matter."""
        last = min(self.iteration_limit, self.best_iteration + self.stall_limit)
        if last > self.iterations >= self.trace.next_sample:
            best = self.best_objective if self.best_violation <= 0 else math.inf
            self.trace.sample(self.iterations, self.evaluations, self.solution.objective(), best)
        self.next_review = min(last, self.trace.next_sample)
        return self.iterations < last

    def _offer(self) -> None:
        solution = self.solution
        cheaper = solution.objective() < self.best_objective - solution.tolerance()
        if solution.violation < self.best_violation or (
            cheaper and solution.violation == self.best_violation
        ):
            self._take_as_best()

    @helper(inline=False)
    def _take_as_best(self) -> None:
        solution = self.solution
        self.best_cost, self.best_objective = solution.cost, solution.objective()
        self.best_violation, self.best_iteration = solution.violation, self.iterations
        self.best_unsaved = True
        if solution.violation <= 0:
            self.trace.improvement(self.iterations, self.evaluations, self.best_objective)
            if self.best_objective <= self.target:
                self.evaluation_limit = 0

    @in_python
    def _pause(self) -> None:
        self.between_chunks()
