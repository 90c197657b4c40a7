"""Ask and tell: a run whose caller does the evaluating."""

import contextlib
import queue
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Self

import numpy as np

from heurx.engine.result import Result
from heurx.errors import InputError
from heurx.functions.calls import exact_number_from
from heurx.functions.job import Outcome
from heurx.functions.optimize import problem_of, solve
from heurx.functions.pools import Pool
from heurx.protocols.encoding import Encoding

_Batch = tuple[list[Any], Future[list[Outcome]]]
_FOR_FUNCTIONS = ("args", "as_list", "catch", "deltas", "executor", "processes", "vectorized", "workers")
_SECONDS_OF_A_WAIT = 0.2


class Optimizer:
    """`ask` gives a batch of solutions, and `tell` takes their costs, until a batch is empty.

    It takes the arguments of `minimize` that are not about a function. `violation` is True, or the names of
    the rules. The search waits in a thread of its own, which `close` or the end of `with` stops.
    """

    def __init__(
        self,
        encoding: Encoding,
        search: Any = "auto",
        *,
        maximize: bool = False,
        violation: bool | Sequence[str] = False,
        batch_size: int | None = None,
        checkpoint: Any = None,
        **settings: Any,
    ) -> None:
        for name in settings.keys() & _FOR_FUNCTIONS:
            raise InputError(f"an Optimizer takes no {name}, since you make the calls", "leave it out")
        if callable(violation) or isinstance(violation, str | Mapping):
            raise InputError(
                "an Optimizer is told violations", "write violation=True, or a list of rules' names"
            )
        rules = told if violation is True else dict.fromkeys(violation or (), told) or None
        settings["violation"] = rules
        problem = problem_of(told, encoding, maximize, settings)
        self._rules, self._channel = problem.rules, _Channel()
        self._asked: _Batch | None = None
        problem.facilities.pool = Pool(self._channel.submit, as_lists=True)
        self._channel.start(lambda: solve(problem, search, settings, checkpoint, batch_size=batch_size))
        self._close = weakref.finalize(self, self._channel.close)
        self._advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(self) -> list[Any]:
        """Solutions as a function would get them; the same ones until they are told, and none at the end."""
        self._advance()
        return list(self._asked[0]) if self._asked else []

    def tell(self, costs: Iterable[Any], violations: Any = None) -> None:
        """A cost for each solution, in order; None or NaN for one that failed.

        `violations` has a number for each solution, or with named rules a dict of them for each.
        """
        if self._asked is None:
            raise InputError("there is nothing to tell", "call ask first; an empty batch means the end")
        solutions, future = self._asked
        columns = [_listed(costs, "costs", len(solutions))]
        if self._rules or violations is not None:
            columns += self._by_rule(violations, len(solutions))
        numbers = [
            [np.nan if n is None else exact_number_from(told, n) for n in column] for column in columns
        ]
        self._asked = None
        future.set_result([Outcome(row) for row in zip(*numbers, strict=True)])
        # Waiting for the search means that the costs are in the checkpoint when this returns.
        self._advance()

    def close(self) -> None:
        """End the search, with the best of what has been told."""
        self._asked = None
        self._close()

    @property
    def result(self) -> Result:
        if not self._channel.ended.done():
            raise InputError("the search is still going", "ask until the batch is empty, or call close()")
        if isinstance(self._channel.ended.exception(), KeyboardInterrupt):
            raise InputError("there is no result, since no cost was told", "call ask, and then tell")
        return self._channel.ended.result()

    def _advance(self) -> None:
        if self._asked is None and self._close.alive:
            self._asked = self._channel.next_batch()

    def _by_rule(self, violations: Any, count: int) -> list[list[Any]]:
        if not self._rules:
            raise InputError(
                "this Optimizer has no rules", "make it with violation=True, or with their names"
            )
        each = _listed(violations, "violations", count)
        if self._rules[0] is None:
            return [each]
        for amounts in each:
            if not isinstance(amounts, Mapping) or amounts.keys() != set(self._rules):
                raise InputError(
                    f"{amounts!r:.60} are no violations", f"give a dict of {self._rules} for each"
                )
        return [[amounts[rule] for amounts in each] for rule in self._rules]


def told(x: Any) -> float:
    """Stands for the user's function in results and messages."""
    raise NotImplementedError("an Optimizer is told its costs")


def _listed(values: Any, what: str, count: int) -> list[Any]:
    if not np.iterable(values) or isinstance(values, Mapping) or len(listed := list(values)) != count:
        raise InputError(
            f"the {what} cannot be {values!r:.60}", f"give a list of {count}, one for each solution"
        )
    return listed


class _Channel:
    """Between the user's thread and the search's. It lets an abandoned Optimizer be collected."""

    def __init__(self) -> None:
        self.ended: Future[Result] = Future()
        self._batches: queue.SimpleQueue[_Batch | None] = queue.SimpleQueue()
        self._last: Future[list[Outcome]] | None = None

    def start(self, search: Any) -> None:
        def work() -> None:
            try:
                self.ended.set_result(search())
            except BaseException as error:
                self.ended.set_exception(error)
            self._batches.put(None)

        self.thread = threading.Thread(target=work, name="heurx optimizer", daemon=True)
        self.thread.start()

    def submit(self, arguments: Any, count: int) -> Future[list[Outcome]]:
        future: Future[list[Outcome]] = Future()
        future.set_running_or_notify_cancel()
        self._batches.put((arguments[0], future))
        return future

    def next_batch(self) -> _Batch | None:
        batch = self._take()
        if batch is None:
            self.ended.result()
        return batch

    def close(self) -> None:
        while True:
            if self._last and not self._last.done():
                self._last.set_exception(KeyboardInterrupt())
            if threading.current_thread() is self.thread or self._take() is None:
                return

    def _take(self) -> _Batch | None:
        while not self.ended.done():
            with contextlib.suppress(queue.Empty):
                if batch := self._batches.get(timeout=_SECONDS_OF_A_WAIT):
                    self._last = batch[1]
                    return batch
        return None
