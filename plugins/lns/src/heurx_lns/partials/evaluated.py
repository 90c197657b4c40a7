"""What the partial solutions of all encodings share."""

import math

from heurx import Array, PartialSolution, Rng, Run, compiled, copy_into, helper, state


@compiled
class Evaluated(PartialSolution):
    """The row stays a whole solution: a removed element is only put where it is least in the way.

    Each place that is tried is one full evaluation, which the run sees like any other.
    """

    run: Run
    row: Array
    first_row: Array
    out: Array
    first_cost: float = state(0.0)
    first_violation: float = state(0.0)
    priced: int = state(-1)
    """The element whose cheapest place was found last, if nothing has changed since."""
    least: float = state(math.inf)
    second: float = state(math.inf)
    violation: float = state(0.0)
    known: bool = state(False)
    """Whether `least` and `violation` are those of the row."""

    def begin(self, rng: Rng) -> float:
        solution = self.run.solution
        solution.store(self.first_row)
        copy_into(self.row, self.first_row)
        self.first_cost, self.first_violation, self.known = solution.cost, solution.violation, False
        for element in range(len(self.out)):
            self.out[element] = False
        self._index()
        return solution.cost

    def runner_up(self, element: int, rng: Rng) -> float:
        return self.second

    def delta(self) -> float:
        if not self.known:
            self.least = math.inf
            if not self._try(0.0, self.run.rng):
                return math.inf
        return 0.0 if self.least == self.first_cost else self.least - self.first_cost

    def violation_changed(self) -> bool:
        return self.violation != self.first_violation

    def keep(self) -> None:
        self.run.adopt(self.row, self.least, self.violation)

    def undo(self) -> None:
        self.run.adopt(self.first_row, self.first_cost, self.first_violation)

    def _index(self) -> None:
        """Take note of a new row."""

    def _start_pricing(self, element: int) -> None:
        self.least, self.second, self.priced, self.known = math.inf, math.inf, element, False

    @helper(inline=False)
    def _try(self, blink: float, rng: Rng) -> bool:
        """Evaluate the row, and say whether it is the cheapest yet."""
        if (self.least < math.inf and rng.unit() < blink) or not self.run.going():
            return False
        before = self.run.evaluations
        cost = self.run.evaluate(self.row)
        self.second = min(self.second, max(cost, self.least))
        if self.run.evaluations == before or cost > self.least or (cost == self.least and rng.unit() < 0.5):
            return False
        self.least, self.violation = cost, self.run.solution.violation
        return True
