"""Accounts for one-off work (importing, compiling, loading the cache), which no time limit covers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter as now


class Overhead:
    """A stopwatch that runs inside `with overhead():`, once however many threads wait for the same work."""

    def __init__(self) -> None:
        self.on_compile: list[Callable[[], None]] = []
        self.compilations = 0
        self._lock = threading.RLock()
        self._depth = 0
        self._since = self._spent = 0.0

    @contextmanager
    def __call__(self) -> Iterator[None]:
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
        """The overhead of this process so far."""
        with self._lock:
            return self._spent + (now() - self._since if self._depth else 0.0)

    def clock(self) -> float:
        """A clock that stands still during overhead."""
        return now() - self.seconds()

    def announce_compilation(self) -> None:
        self.compilations += 1
        for listener in list(self.on_compile):
            listener()


overhead = Overhead()
