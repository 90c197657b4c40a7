"""A cost function over an encoding, as an instance."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from heurx.compiler import Array
from heurx.encodings.evaluated import Evaluated, Outcome, OwnPricing
from heurx.encodings.moves.edits import Edits
from heurx.engine.checksums import checksum_of
from heurx.engine.scene import Scene
from heurx.errors import InputError, suggest
from heurx.functions import calls
from heurx.functions.assessment import assessment_of, chosen, known_numbers
from heurx.functions.caller import Caller, Facilities
from heurx.functions.calls import Function
from heurx.functions.evaluator import Account, Evaluator
from heurx.functions.job import Job
from heurx.functions.noise import SHARE_FOR_REPEATS, repeats_within
from heurx.functions.shortcuts import ConstrainedShortcut, Shortcut
from heurx.functions.solutions import Measured, MeasuredWithViolation, rules_of
from heurx.functions.unpacking import of_rows, takes_arrays
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.problem import Assessment, Closing, Instance
from heurx.protocols.solution import Solution

_MOVES_WITH_DELTAS = {
    "permutation": ("swap", "insert", "reverse"),
    "bits": ("flip", "exchange"),
    "integers": ("change",),
    "ordered-integers": ("shift",),
    "reals": ("step",),
}
_MOVE_TYPES: dict[str, tuple[type, ...]] = {"flip": (int,), "step": (int, float)}
_NO_DATA = ("name", "facilities", "batch_size", "rules", "_functions")
_SMALL_BUDGET, _SMALL_FOR_A_SPACE = 1000, 100_000


class CostFunction(Instance, OwnPricing):
    """An instance made of functions of a solution `x`: an int64 or float64 array, or a Space's named tuple.

    `violation(x)` is how far `x` is from feasible; zero or less means that it is. It may be a dict of such
    functions by name. `deltas` maps names of neighbourhoods to functions `(x, *move)` that give the change in
    `cost`. Each function also gets `args`, last. With `as_list`, plain Python `cost` and `violation` get a
    list, which is quicker to loop over.

    A `vectorized` function takes many solutions, and gives a number for each. A `noisy` one gives another
    number each time. A call that raises one of the exceptions in `catch` has failed, and the search goes on.
    """

    assessing_evaluates = True
    remembers_calls = True

    def __init__(
        self,
        cost: Function,
        encoding: Encoding,
        *,
        maximize: bool = False,
        violation: Function | Mapping[str, Function] | None = None,
        deltas: Mapping[str, Function] | None = None,
        args: tuple[Any, ...] = (),
        as_list: bool = False,
        vectorized: bool = False,
        noisy: bool = False,
        catch: type[Exception] | tuple[type[Exception], ...] = (),
        name: str | None = None,
    ) -> None:
        self.cost, self.encoding, self.maximize, self.violation = cost, encoding, maximize, violation
        self.deltas, self.as_list, self.name = deltas or {}, as_list, name or calls.name_of(cost)
        self.args = args if isinstance(args, tuple) else (args,)
        self.vectorized, self.noisy = bool(vectorized), bool(noisy)
        self.catch = tuple(catch) if isinstance(catch, tuple | list) else (catch,) * (catch is not None)
        self.facilities = Facilities()
        named = (
            violation
            if isinstance(violation, Mapping)
            else {None: violation}
            if violation is not None
            else {}
        )
        self.rules: tuple[Any, ...] = tuple(named)
        self._functions = (cost, *named.values())
        self._validate()

    @property
    def priced_in_python(self) -> bool:  # type: ignore[override]
        return self._needs_a_caller() or not any(
            map(calls.is_marked, (*self._functions, *self.deltas.values()))
        )

    def job(self) -> Job:
        return Job(self._functions, self.args, self.catch, self.vectorized)

    def solution(self) -> Solution:
        # Wide values, since a sum or product of narrow ones would wrap around in the user's function.
        values, sign = Encoding.argument(self.encoding, self.encoding.row()), -1.0 if self.maximize else 1.0
        caller = Caller(self.job(), self.encoding, self.as_list, self.noisy, self.facilities)
        account, violations = Account(caller, sign), np.zeros(len(self.rules))
        evaluator = Evaluator(account, values, violations, values.copy(), caller.batches)
        evaluator.direct = not self._needs_a_caller()
        cost, *rules = (self._measure(function, values) for function in self._functions)
        if not rules:
            return Measured(values, cost, sign, evaluator)
        return MeasuredWithViolation(values, cost, sign, evaluator, rules_of(rules), rules=len(rules))

    def closing(self, budget: Budget) -> Closing:
        if self.noisy:
            return Closing(repeats_within(budget.max_evaluations or 0), SHARE_FOR_REPEATS)
        return Closing() if self._calls_are_dear(budget) else super().closing(budget)

    def begin(self, runs: Sequence[Any], budget: Budget) -> None:
        accounts = [run.solution.evaluator.account for run in runs]
        for worker, (run, account) in enumerate(zip(runs, accounts, strict=True)):
            account.join(run, worker, accounts, budget, self._calls_are_dear(budget))
            run.solution.evaluator.direct = not (self._needs_a_caller() or self._may_remember())

    def end(self, runs: Sequence[Any]) -> None:
        for run in runs:
            run.solution.evaluator.account.caller.close()

    def choose(self, best: Array, worked_on: Any) -> Array:
        account = worked_on.evaluator.account
        return chosen(best, account.team, account.budget.max_evaluations) if self._needs_a_caller() else best

    def assess(self, row: Array, worked_on: Any) -> Assessment:
        evaluator, worked_on.values[:] = worked_on.evaluator, row
        team = evaluator.account.team
        if known := not evaluator.direct and evaluator.account.remembers() and known_numbers(row, team):
            numbers, metrics = known
        elif self._needs_a_caller():
            numbers, metrics = evaluator.account.outcome(worked_on.values).numbers, {}
        else:
            numbers, metrics = [worked_on.function.exact_value(), *evaluator.violations], {}
            if self.rules:
                worked_on.constraints.write(evaluator.violations)
                numbers[1:] = evaluator.violations.tolist()
        if self.catch:
            metrics["failed"] = sum(own.caller.failed for own in team)
        return assessment_of(numbers, self.rules, metrics)

    def why_nothing_was_finite(self, worked_on: Any) -> str | None:
        error = worked_on.evaluator.account.caller.last_error
        return error and f"the last call that failed raised {error}"

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"neighbourhood": ",".join(self.deltas)} if self.deltas else {}

    def checksum(self) -> str:
        """Covers the functions with all the data that they use, and every setting but the name."""
        return checksum_of(
            type(self), {field: value for field, value in vars(self).items() if field not in _NO_DATA}
        )

    def priced(self, scene: Scene, name: str, edits: Callable[[Array], Edits]) -> Neighbourhood:
        """The neighbourhood of some moves, priced by the user's delta if there is one."""
        solution = scene.solution
        fields = edits(solution.values), scene.run, Outcome(), Outcome()
        if name not in self.deltas:
            return Evaluated(*fields)
        delta = calls.delta(self.deltas[name], solution.values, _MOVE_TYPES.get(name, (int, int)), self.args)
        shortcut = (*fields, delta, solution.sign)
        if not self.rules:
            return Shortcut(*shortcut)
        return ConstrainedShortcut(*shortcut, solution, *np.zeros((2, len(self.rules))))

    def _needs_a_caller(self) -> bool:
        own = self.facilities
        return bool(self.vectorized or self.noisy or self.catch or own.pool or own.checkpoint)

    def _may_remember(self) -> bool:
        """A compiled function is quicker than the memory, and one with deltas is called rarely."""
        return self.remembers_calls and not (self.deltas or calls.is_marked(self.cost))

    def _calls_are_dear(self, budget: Budget) -> bool:
        small = _SMALL_FOR_A_SPACE if self.encoding.name in ("space", "ordered-integers") else _SMALL_BUDGET
        return self._needs_a_caller() or (
            self._may_remember() and (budget.max_evaluations or math.inf) <= small
        )

    def _measure(self, function: Function, values: Array) -> calls.Measure:
        if self._needs_a_caller():
            # It is never called this way, so there is nothing to compile.
            return calls.measure(float, values, False)
        as_list = self.as_list if takes_arrays(self.encoding) else False
        return calls.measure(of_rows(function, self.encoding, len(self.args)), values, as_list, self.args)

    def _validate(self) -> None:
        if not isinstance(self.encoding, Encoding) or self.encoding.size == 0:
            raise InputError(
                f"solutions cannot be {self.encoding!r:.60}",
                "give a Space, Permutation(n), Bits(n), Integers(n, count) or Reals(n, low, high), "
                "with n at least 1",
            )
        known = _MOVES_WITH_DELTAS.get(self.encoding.name, ())
        if not isinstance(self.deltas, Mapping):
            raise InputError("deltas must say which move each prices", "write deltas={'swap': function}")
        for name in self.deltas.keys() - set(known):
            raise InputError(f"no move on {self.encoding.name} is called {name!r}", suggest(name, known))
        if isinstance(self.violation, Mapping) and not all(isinstance(name, str) for name in self.rules):
            raise InputError(
                f"rules cannot be called {self.rules!r:.60}", "write violation={'name': function}"
            )
        labels = ["cost", *(f"violation {name}" if name else "violation" for name in self.rules)]
        for label, function in [*zip(labels, self._functions, strict=True), *self.deltas.items()]:
            if not callable(function):
                fix = "give a function of a solution" + ", or a dict of them by name" * (label == "violation")
                raise InputError(f"{label} cannot be {function!r:.60}", fix)
        for kind in self.catch:
            if not (isinstance(kind, type) and issubclass(kind, Exception)):
                raise InputError(
                    f"catch cannot be {kind!r:.60}", "give an exception's class, or a tuple of them"
                )
        if self.deltas and (self.vectorized or self.noisy or self.catch):
            raise InputError("deltas need an exact, reliable cost of one solution", "leave the deltas out")
