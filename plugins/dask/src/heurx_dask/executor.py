"""Sends a study's runs to a Dask cluster."""

# mypy: allow-untyped-calls

import contextlib
import hashlib
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from distributed import KilledWorker

from heurx_dask import tasks
from heurx_dask.cluster import connect, require_fit_workers, threads_of, without_logs
from heurx_study import Job, Outcome, Resources, WorkerError

_QUEUED_PER_THREAD = 3
_RECOUNT_SECONDS = 2.0
# Each takes four lost workers. So many mean a sick cluster, which stops the study and blames no run.
_MOST_ATTEMPTS = 50


class DaskExecutor:
    """Workers may come and go. Dask gives the runs of a lost worker to the others."""

    def __init__(self, resources: Resources) -> None:
        with contextlib.ExitStack() as undo:
            undo.enter_context(without_logs())
            self._client = connect(resources.scheduler)
            undo.callback(self._client.close, timeout=5)
            require_fit_workers(self._client, resources.code)
            self._disconnect = undo.pop_all().close
        self._threads, self._counted = threads_of(self._client), time.monotonic()
        self._files: dict[str, list[str]] = {}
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
        if job.is_file and job.source not in self._files:
            self._files[job.source] = self._upload(job.source)
        self._send(job, outcome, 1)
        return outcome

    def close(self) -> None:
        if self._files and self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.set_metadata([self._client.id], None)
        self._disconnect()

    def _send(self, job: Job, outcome: Future[Outcome], attempt: int) -> None:
        with _explained():
            key = f"heurx-{uuid.uuid4().hex}"
            task = self._client.submit(tasks.perform, job, self._files.get(job.source), key=key)
        self._waiting[outcome] = task
        task.add_done_callback(partial(self._deliver, job, outcome, attempt))

    def _upload(self, path: str) -> list[str]:
        """The scheduler keeps the file. Scattered data would die with its worker, and draw all runs to it."""
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise WorkerError(f"cannot read {path}: {error.strerror}", "put the file back") from None
        place = [self._client.id, hashlib.sha256(content).hexdigest()]
        with _explained():
            self._client.set_metadata(place, content)
        return place

    def _deliver(self, job: Job, outcome: Future[Outcome], attempt: int, task: Any) -> None:
        try:
            try:
                result = task.result()
            except KilledWorker:
                # Dask blames a task that several dying workers held. But a run has a process of its own.
                if attempt == _MOST_ATTEMPTS:
                    raise
                self._send(job, outcome, attempt + 1)
                return
        except BaseException as error:
            result = error if isinstance(error, WorkerError) else _lost(error)
        del self._waiting[outcome]
        if isinstance(result, WorkerError):
            outcome.set_exception(result)
        else:
            outcome.set_result(result)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _lost(error) from None


def _lost(error: BaseException) -> WorkerError:
    said = str(error).strip().rpartition("\n")[2]
    return WorkerError(
        f"the Dask cluster failed: {type(error).__name__}: {said}",
        "see that it is up, with heurx installed on the scheduler and every worker, and give the same "
        "command again; the finished runs are stored",
    )
