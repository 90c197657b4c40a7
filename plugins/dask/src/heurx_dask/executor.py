"""Sends a study's runs to a Dask cluster."""

import time
import uuid
from concurrent.futures import Future
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from distributed import KilledWorker

from heurx_dask import tasks
from heurx_dask.cluster import connect, require_fit_workers, threads_of
from heurx_study import Job, Outcome, Resources, WorkerError, failure

_QUEUED_PER_THREAD = 3
_RECOUNT_SECONDS = 2.0
_FILES_KEPT = 32


class DaskExecutor:
    """Workers may come and go. Dask gives the runs of a lost worker to the others."""

    def __init__(self, resources: Resources) -> None:
        self._client = connect(resources.scheduler)
        try:
            require_fit_workers(self._client, resources.code)
        except BaseException:
            self._client.close()
            raise
        self._threads, self._counted = threads_of(self._client), time.monotonic()
        self._uploaded = lru_cache(_FILES_KEPT)(self._upload)
        # Dask drops a task that nothing refers to.
        self._waiting: dict[Future[Outcome], Any] = {}

    def describe(self) -> str:
        return f"a Dask cluster with {self._threads} worker thread{'s' * (self._threads != 1)} at the start"

    def capacity(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._threads, self._counted = threads_of(self._client), time.monotonic()
        return _QUEUED_PER_THREAD * max(1, self._threads)

    def submit(self, job: Job) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()
        file = self._uploaded(job.source) if job.is_file else None
        task = self._submit(tasks.perform, job, file)
        self._waiting[outcome] = task
        task.add_done_callback(partial(self._deliver, job, outcome))
        return outcome

    def close(self) -> None:
        self._client.close(timeout=5)

    def _submit(self, function: Any, *arguments: object) -> Any:
        try:
            return self._client.submit(function, *arguments, key=f"heurx-{uuid.uuid4().hex}")
        except Exception as error:
            raise _lost(error) from None

    def _upload(self, path: str) -> Any:
        try:
            return self._submit(tasks.keep, Path(path).read_bytes())
        except OSError as error:
            raise WorkerError(f"cannot read {path}: {error.strerror}", "put the file back") from None

    def _deliver(self, job: Job, outcome: Future[Outcome], task: Any) -> None:
        try:
            result = task.result()
        except KilledWorker as error:
            reason = f"{error.allowed_failures + 1} Dask workers died while they had the run"
            result = failure(job.setup, job.seed, "crashed", reason)
        except BaseException as error:
            result = _lost(error)
        del self._waiting[outcome]
        if isinstance(result, WorkerError):
            outcome.set_exception(result)
        else:
            outcome.set_result(result)


def _lost(error: BaseException) -> WorkerError:
    return WorkerError(
        f"the Dask cluster failed: {type(error).__name__}: {error}",
        "see that it is up, with heurx installed on the scheduler and every worker, and give the same "
        "command again; the finished runs are stored",
    )
