"""The default executor."""

from concurrent.futures import Future, ThreadPoolExecutor

from heurx_study.execution.cores import cores
from heurx_study.execution.jobs import Job, Resources
from heurx_study.execution.runners import Runners
from heurx_study.store.packing import Outcome

_QUEUED_PER_WORKER = 4


class LocalExecutor:
    """Processes on this machine: one for each core, unless told otherwise."""

    def __init__(self, resources: Resources) -> None:
        self._wanted = resources.workers or len(cores())
        self._workers = min(self._wanted, len(cores())) if resources.timed else self._wanted
        self._threads = ThreadPoolExecutor(self._workers, "heurx runner")
        self._runners = Runners()

    def describe(self) -> str:
        reason = f" (not {self._wanted}: timed runs never share a core)" * (self._workers < self._wanted)
        return f"{self._workers} local process{'es' * (self._workers > 1)}{reason}"

    def capacity(self) -> int:
        return _QUEUED_PER_WORKER * self._workers

    def submit(self, job: Job) -> Future[Outcome]:
        return self._threads.submit(self._runners.perform, job)

    def close(self) -> None:
        self._runners.close()
        self._threads.shutdown(cancel_futures=True)
