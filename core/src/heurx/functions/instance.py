"""A cost function over an encoding, as an instance."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from heurx.compiler import Array
from heurx.encodings.evaluated import Evaluated, Outcome, OwnPricing
from heurx.encodings.moves.edits import Edits
from heurx.engine.checksums import checksum_of
from heurx.engine.scene import Scene
from heurx.errors import InputError, suggest
from heurx.functions import calls
from heurx.functions.calls import Function
from heurx.functions.shortcuts import ConstrainedShortcut, Shortcut
from heurx.functions.solutions import Measured, MeasuredWithViolation
from heurx.functions.unpacking import of_rows, takes_arrays
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.problem import Assessment, Instance
from heurx.protocols.solution import Solution

_MOVES_WITH_DELTAS = {
    "permutation": ("swap", "insert", "reverse"),
    "bits": ("flip", "exchange"),
    "integers": ("change",),
    "ordered-integers": ("shift",),
    "reals": ("step",),
}
_MOVE_TYPES: dict[str, tuple[type, ...]] = {"flip": (int,), "step": (int, float)}


class CostFunction(Instance, OwnPricing):
    """An instance made of functions of a solution `x`, a numpy array of int64 or float64.

    `violation(x)` is how far `x` is from feasible; zero or less means that it is. `deltas` maps names of
    neighbourhoods to functions `(x, *move)` that give the change in `cost`. Each function also gets
    `args`, last. With `as_list`, plain Python `cost` and `violation` get a list, which is quicker to
    loop over.
    """

    assessing_evaluates = True

    def __init__(
        self,
        cost: Function,
        encoding: Encoding,
        *,
        maximize: bool = False,
        violation: Function | None = None,
        deltas: Mapping[str, Function] | None = None,
        args: tuple[Any, ...] = (),
        as_list: bool = False,
        name: str | None = None,
    ) -> None:
        self.cost, self.encoding, self.maximize, self.violation = cost, encoding, maximize, violation
        self.deltas, self.as_list, self.name = deltas or {}, as_list, name or calls.name_of(cost)
        self.args = args if isinstance(args, tuple) else (args,)
        self._validate()

    @property
    def priced_in_python(self) -> bool:  # type: ignore[override]
        return not any(map(calls.is_marked, (self.cost, self.violation or abs, *self.deltas.values())))

    def solution(self) -> Solution:
        # Wide values, since a sum or product of narrow ones would wrap around in the user's function.
        row = self.encoding.row()
        values = row.astype(np.float64 if row.dtype.kind == "f" else np.int64)
        cost, sign = self._measure(self.cost, values), -1.0 if self.maximize else 1.0
        if self.violation is None:
            return Measured(values, cost, sign)
        return MeasuredWithViolation(values, cost, sign, self._measure(self.violation, values))

    def assess(self, row: Array, worked_on: Any) -> Assessment:
        worked_on.values[:] = row
        objective = worked_on.function.exact_value()
        if self.violation is None:
            return Assessment(objective)
        violation = max(worked_on.constraint.value(), 0.0)
        return Assessment(objective, violation <= 0, {"violation": violation})

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"neighbourhood": ",".join(self.deltas)} if self.deltas else {}

    def checksum(self) -> str:
        """Covers the functions with all the data that they use, and every setting but the name."""
        return checksum_of(
            type(self), {field: value for field, value in vars(self).items() if field != "name"}
        )

    def priced(self, scene: Scene, name: str, edits: Callable[[Array], Edits]) -> Neighbourhood:
        """The neighbourhood of some moves, priced by the user's delta if there is one."""
        solution = scene.solution
        fields = edits(solution.values), scene.run, Outcome(), Outcome()
        if name not in self.deltas:
            return Evaluated(*fields)
        delta = calls.delta(self.deltas[name], solution.values, _MOVE_TYPES.get(name, (int, int)), self.args)
        shortcut = (*fields, delta, solution.sign)
        return Shortcut(*shortcut) if self.violation is None else ConstrainedShortcut(*shortcut, solution)

    def _measure(self, function: Function, values: Array) -> calls.Measure:
        as_list = self.as_list if takes_arrays(self.encoding) else False
        return calls.measure(of_rows(function, self.encoding, len(self.args)), values, as_list, self.args)

    def _validate(self) -> None:
        if not isinstance(self.encoding, Encoding) or self.encoding.size == 0:
            raise InputError(
                f"solutions cannot be {self.encoding!r:.60}",
                "give a Space, Permutation(n), Bits(n), Integers(n, count) or Reals(n, low, high); n > 0",
            )
        known = _MOVES_WITH_DELTAS.get(self.encoding.name, ())
        if not isinstance(self.deltas, Mapping):
            raise InputError("deltas must say which move each prices", "write deltas={'swap': function}")
        for name in self.deltas.keys() - set(known):
            raise InputError(f"no move on {self.encoding.name} is called {name!r}", suggest(name, known))
        optional = {} if self.violation is None else {"violation": self.violation}
        for label, function in {"cost": self.cost, **optional, **self.deltas}.items():
            if not callable(function):
                raise InputError(f"{label} cannot be {function!r:.60}", "give a function of a solution")
