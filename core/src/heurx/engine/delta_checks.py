"""`--check`: every move that is priced is also made, evaluated in full and taken back."""

import math

from heurx.compiler import compiled, helper, in_python
from heurx.errors import ContractError
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.solution import Snapshot, Solution
from heurx.protocols.wrapper import Wrapper


def checked(neighbourhood: Neighbourhood, name: str, solution: Solution, precision: float) -> Neighbourhood:
    return _Checked(neighbourhood, name, solution, solution.snapshot(), precision)


@compiled
class _Checked(Wrapper):
    name: str
    solution: Solution
    before: Snapshot
    precision: float

    @helper(inline=False)
    def delta(self, move: Move) -> float:
        solution, cost, violation = self.solution, self.solution.cost, self.solution.violation
        delta = float(self.inner.delta(move))
        if not (math.isfinite(delta) and math.isfinite(cost)):
            return delta
        self.before.save()
        old = solution.evaluate()
        solution.cost = old + delta
        self.inner.apply(move)
        kept = solution.cost
        new = solution.evaluate()
        # A penalty may be reweighed by any move, so an infeasible solution answers only for its cost.
        reported = delta if violation == 0 and solution.violation == 0 else kept - old
        if not abs(new - old - reported) <= self.precision * max(1.0, abs(old), abs(new)):
            self._fail(move, reported, old, new)
        self.before.restore()
        # Pricing again leaves any scratch space as `apply` expects to find it.
        return float(self.inner.delta(move))

    @in_python
    def _fail(self, move: Move, reported: float, old: float, new: float) -> None:
        kind = type(self.inner).__name__
        raise ContractError(
            f"{self.name} ({kind}.delta) reported {reported:.12g} for the move {move}, "
            f"but the cost went from {old:.12g} to {new:.12g}, a delta of {new - old:.12g}",
            f"make {kind}.delta return the cost after {kind}.apply minus the cost before",
        )
