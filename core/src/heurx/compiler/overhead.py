"""Accounts for one-off work (importing, compiling, loading the cache), which no time limit covers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import perf_counter as now
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Account:
    """A stopwatch that runs once, however many of its threads wait for the same work."""

    def __init__(self) -> None:
        self.on_compile: list[Callable[[], None]] = []
        self._lock = threading.RLock()
        self._depth = 0
        self._since = self._spent = 0.0

    @contextmanager
    def charged(self) -> Iterator[None]:
        with self._lock:
            self._since = self._since if self._depth else now()
            self._depth += 1
        try:
            yield
        finally:
            with self._lock:
                self._spent = self.seconds()
                self._since = now()
                self._depth -= 1

    @property
    def running(self) -> bool:
        return self._depth > 0

    def seconds(self) -> float:
        with self._lock:
            return self._spent + (now() - self._since if self._depth else 0.0)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.account = Account()


class Overhead:
    """The time inside `with overhead():`. Each thread has an account, so no run stops another's clock."""

    def __init__(self) -> None:
        self.compilations = self.functions = 0
        self._thread = _PerThread()

    def __call__(self) -> AbstractContextManager[None]:
        return self._thread.account.charged()

    def shared(self, job: Callable[P, T]) -> Callable[P, T]:
        """`job` for another thread, which uses this thread's account while it does it."""
        account = self._thread.account

        def on_account(*arguments: P.args, **named: P.kwargs) -> T:
            own, self._thread.account = self._thread.account, account
            try:
                return job(*arguments, **named)
            finally:
                self._thread.account = own

        return on_account

    @property
    def running(self) -> bool:
        return self._thread.account.running

    @property
    def on_compile(self) -> list[Callable[[], None]]:
        """Listeners that are told again and again while this account waits for the compiler."""
        return self._thread.account.on_compile

    def seconds(self) -> float:
        """The overhead of this account so far."""
        return self._thread.account.seconds()

    def clock(self) -> float:
        """A clock that stands still during overhead."""
        return now() - self.seconds()

    def announce_compilation(self) -> None:
        self.compilations += 1
        self.report_progress()

    def report_progress(self, functions: int = 0) -> None:
        self.functions += functions
        for listener in list(self.on_compile):
            listener()


overhead = Overhead()
