"""The way from a compiled solution to calls that are dear, noisy or made in batches."""

from typing import Any

import numpy as np

from heurx.compiler import Array, compiled, copy_into, helper, in_python, state
from heurx.functions.caller import Caller
from heurx.functions.job import Outcome
from heurx.functions.noise import Observations
from heurx.protocols.budget import Budget

# Calls that take longer than this are worth the trouble of remembering them.
_SLOW_CALL, _CALLS_TO_TELL = 5e-4, 5
_FREE_REPEATS_FOR_A_CALL = 10


class Account:
    """Answers repeated points from memory, and keeps them from using up a small budget.

    Unless calls are known to be `dear`, it only finds out whether they are slow, and changes no count.
    """

    def __init__(self, caller: Caller, sign: float) -> None:
        self.caller, self.observations = caller, Observations(sign)
        self.run: Any = None
        self.dear, self.calls, self._free_repeats = False, 0, 0
        self.foreseen: list[Array] = []
        self.team, self.budget = [self], Budget()
        self.answer: Array | None = None

    def join(self, run: Any, worker: int, team: list["Account"], budget: Budget, dear: bool) -> None:
        self.run, self.caller.worker, self.team, self.budget, self.dear = run, worker, team, budget, dear

    def remembers(self) -> bool:
        return self.dear or self.calls >= _CALLS_TO_TELL

    def are_quick(self) -> bool:
        return self.run is not None and not self.dear and self.caller.least_seconds < _SLOW_CALL

    def outcome(self, row: Array) -> Outcome:
        key = self.caller.key_of(row)
        if self.remembers() and (known := self.caller.remembered(key)):
            # Free repeats are limited, or a search with no new points left would never end.
            if self.dear and self._free_repeats:
                self._free_repeats -= 1
                self.run.evaluations -= 1
            return known
        outcome = self.caller.outcome(key, row)
        self.calls += 1
        self._free_repeats += _FREE_REPEATS_FOR_A_CALL
        if self.caller.noisy:
            self.observations.add(key, row, outcome)
        return outcome


@compiled
class Evaluator:
    """While it is `direct`, the solution calls the functions by itself, which is quicker."""

    account: Account
    values: Array
    violations: Array
    scratch: Array
    batches: bool
    direct: bool = state(True)

    def foresee(self, rows: Array) -> None:
        if self.batches:
            self._send(rows)

    @in_python
    def objective(self) -> float:
        """That of `values`. It also writes `violations`."""
        numbers = self.account.outcome(self.values).numbers
        if len(numbers) > 1:
            self.violations[:] = numbers[1:]
        if self.account.calls == _CALLS_TO_TELL and self.account.are_quick():
            self.direct = True
        return float(numbers[0])

    @helper(inline=False)
    def _send(self, rows: Array) -> None:
        for index in range(len(rows)):
            copy_into(self.scratch, rows[index])
            self._note(index == len(rows) - 1)

    @in_python
    def _note(self, last: bool) -> None:
        foreseen = self.account.foreseen
        foreseen.append(np.copy(self.scratch))
        if last:
            self.account.foreseen = []
            self.account.caller.foresee(foreseen)
