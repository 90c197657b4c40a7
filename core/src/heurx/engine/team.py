"""Several workers on one search. Each is a thread with its own run; compiled code releases the GIL."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from heurx.compiler import compiled, in_python, overhead

T = TypeVar("T")


class Team:
    """What the workers of one stage have in common. Unless a search shares something, they run apart."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.method = "independent runs with different seeds, of which the best is kept"
        self.failed = False
        self._shared: dict[str, Any] = {}
        self._condition = threading.Condition()
        self._meetings = self._waiting = 0
        self._disbanded = False

    def shared(self, name: str, make: Callable[[], T]) -> T:
        """The one object of this name, made by the first worker to ask."""
        if name not in self._shared:
            self._shared[name] = make()
        return self._shared[name]  # type: ignore[no-any-return]

    def meet(self) -> bool:
        with self._condition:
            meeting = self._meetings
            self._waiting += 1
            if self._waiting == self.size and not self._disbanded:
                self._meetings, self._waiting = meeting + 1, 0
                self._condition.notify_all()
            self._condition.wait_for(lambda: self._meetings > meeting or self._disbanded)
            return self._meetings > meeting

    def work(self, jobs: Sequence[Callable[[], None]]) -> None:
        """Do one job for each worker; the first runs on the calling thread, which gets the signals."""
        if len(jobs) == 1:
            return jobs[0]()
        with ThreadPoolExecutor(len(jobs) - 1, "heurx worker") as pool:
            others = [pool.submit(overhead.shared(self._do), job) for job in jobs[1:]]
            self._do(jobs[0])
            for other in others:
                other.result()
        return None

    def _do(self, job: Callable[[], None]) -> None:
        try:
            job()
        except BaseException:
            self.failed = True
            raise
        finally:
            with self._condition:
                self._disbanded = True
                self._condition.notify_all()


@compiled
class Teammate:
    """A worker's place in its team, for searches that cooperate."""

    team: Team
    index: int
    size: int

    def meet(self) -> bool:
        """Wait for all the others. False if one has finished instead, and so this one should."""
        return self.size == 1 or self._wait()

    @in_python
    def _wait(self) -> bool:
        return self.team.meet()
