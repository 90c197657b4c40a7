"""Runs jobs on this machine, for any executor."""

import contextlib
import threading

from heurx_study.execution.cores import claimed_core, pin
from heurx_study.execution.jobs import Job, WorkerError
from heurx_study.execution.process import WorkerProcess
from heurx_study.store.packing import Outcome


class Runners:
    """Worker processes, one for each thread that is calling `perform`. They stay, so each compiles once."""

    def __init__(self) -> None:
        self._idle: list[WorkerProcess] = []
        self._all: set[WorkerProcess] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def perform(self, job: Job) -> Outcome:
        """The outcome of a job, whatever the run does. Only a `WorkerError` is raised."""
        # A process can be killed from outside or be out of date; a new one shows whether the run is at fault.
        with contextlib.suppress(WorkerError):
            if (outcome := self._attempt(job, self._take(new=False))).measures["status"] != "crashed":
                return outcome
        return self._attempt(job, self._take(new=True))

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for process in self._all:
                process.stop()

    def _take(self, new: bool) -> WorkerProcess:
        with self._lock:
            if self._closed.is_set():
                raise WorkerError("the study was stopped")
            process = self._idle.pop() if self._idle and not new else WorkerProcess()
            self._all.add(process)
            return process

    def _attempt(self, job: Job, process: WorkerProcess) -> Outcome:
        try:
            process.await_start()
            if not job.exclusive:
                return process.perform(job)
            with claimed_core(self._closed) as processors:
                pin(process.pid, processors)
                outcome = process.perform(job)
                if process.is_alive():
                    pin(process.pid, frozenset())
                return outcome
        except WorkerError:
            process.stop()
            raise
        finally:
            with self._lock:
                if process.is_alive():
                    self._idle.append(process)
                else:
                    self._all.discard(process)
