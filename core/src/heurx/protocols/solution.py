"""The solution that a run works on, and snapshots of it."""

import math
from typing import Any

from heurx.compiler import Array, compiled, copy_into, in_python, state
from heurx.protocols.rng import Rng

_ROUNDING = 2e-15


@compiled
class Solution:
    """The current solution. A problem subclasses this, adds its data and caches, and writes `evaluate`.

    Searches minimise `cost`. The run adds a move's delta to it just before `Neighbourhood.apply`, which may
    replace it with an exact figure. A constrained problem keeps `violation` up to date, in `evaluate` and in
    `apply`, and includes a penalty in `cost`; the best solution is the cheapest of the least violating.
    """

    values: Array
    cost: float = state(0.0)
    violation: float = state(0.0)

    def evaluate(self) -> float:
        """The cost of `values`, worked out in full."""
        raise NotImplementedError("a Solution must define evaluate")

    def refresh(self) -> None:
        """Rebuild any caches, since `values` have been replaced."""

    def load(self, row: Array) -> None:
        """Become the solution in `row`. The caller sets `cost`."""
        copy_into(self.values, row)
        self.refresh()

    def store(self, row: Array) -> None:
        """Write the solution into `row`, in the instance's encoding."""
        copy_into(row, self.values)

    def repair(self, row: Array, rng: Rng) -> None:
        """Make `row`, which is valid in the encoding, meet the constraints too, if the problem knows how."""

    def foresee(self, rows: Array) -> None:
        """These rows are about to be loaded and evaluated, one after another."""

    @in_python
    def recommend(self, row: Any) -> None:
        """A search believes this row to be best. With a noisy cost, that says more than one lucky figure."""

    def objective(self) -> float:
        """What solutions are ranked by, where `cost` is only a guide for the search. Lower is better."""
        return self.cost

    def may_violate(self) -> bool:
        """Whether a move that lowers `cost` can still leave a worse solution."""
        return False

    def tolerance(self) -> float:
        """A delta nearer to zero than this is rounding, and no improvement."""
        # Whole numbers add up exactly, so a change of 1 counts however large the cost is.
        most = 0.5 if abs(self.cost) <= 2.0**53 else math.inf
        return min(_ROUNDING * abs(self.cost), most) if abs(self.cost) < math.inf else 0.0

    @in_python
    def snapshot(self) -> "Snapshot":
        """A new, empty snapshot. Return a cheaper kind if the solution knows what has changed."""
        return Snapshot(self, self.values.copy())


@compiled
class Snapshot:
    """A solution set aside: the best so far, or the one to go back to if a kick fails.

    A subclass that costs only what changed overrides `keep`, `bring_back` and `store`.
    """

    solution: Solution
    values: Array
    cost: float = state(0.0)
    violation: float = state(0.0)

    def save(self) -> None:
        """Set the current solution aside, with its cost and violation."""
        self.keep()
        self.cost, self.violation = self.solution.cost, self.solution.violation

    def restore(self) -> None:
        """Put the saved solution back, without evaluating it. Searches call `Run.restore` instead."""
        self.solution.cost, self.solution.violation = self.cost, self.violation
        self.bring_back()

    def keep(self) -> None:
        """Record the solution's values; `save` calls it."""
        self.solution.store(self.values)

    def bring_back(self) -> None:
        """Put the recorded values back; `restore` calls it."""
        self.solution.load(self.values)

    def store(self, row: Array) -> None:
        """Write the saved solution into `row`."""
        copy_into(row, self.values)
