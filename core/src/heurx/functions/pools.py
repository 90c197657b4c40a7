"""Where calls are made when several can be made at once: in an executor, or in processes of our own."""

import io
import multiprocessing
import multiprocessing.connection
import os
import pickle
import signal
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from heurx.compiler.routines import Routine
from heurx.errors import HeurxError, InputError
from heurx.functions.job import Job, Outcome

_own_job: list[Job] = []


class Pool(NamedTuple):
    """`submit` takes the arguments of `Job.outcomes`. It can do `pieces` tasks at once."""

    submit: Callable[[Any, int], Future[list[Outcome]]]
    pieces: int = 1
    as_lists: bool = False
    """If true, it takes a batch as one list of arguments."""


def executor_pool(job: Job, executor: Executor, pieces: int) -> Pool:
    if not isinstance(executor, Executor):
        raise InputError(
            f"executor cannot be {executor!r:.60}",
            "give a concurrent.futures executor; for Dask, that is client.get_executor()",
        )
    parcel = _Parcel(job)

    def submit(arguments: Any, count: int) -> Future[list[Outcome]]:
        # Dask makes equal tasks only once, which would turn repeats of a noisy call into copies.
        return executor.submit(_do, parcel, _Parcel(arguments), count, uuid.uuid4().hex)

    return Pool(submit, pieces)


@contextmanager
def process_pool(job: Job, processes: int) -> Iterator[Pool]:
    """Each process gets the functions and their data once. None outlives the run, or this process."""
    ended, end = multiprocessing.Pipe(duplex=False)
    executor = ProcessPoolExecutor(processes, initializer=_begin_work, initargs=(_Parcel(job), ended))
    tasks: set[Future[Any]] = set()

    def submit(arguments: Any, count: int) -> Future[list[Outcome]]:
        tasks.add(task := executor.submit(_do, None, _Parcel(arguments), count))
        task.add_done_callback(tasks.discard)
        return task

    try:
        # Processes start now, as forking is safe only before the run has threads of its own.
        for _ in range(processes):
            executor.submit(int)
        yield Pool(submit, processes)
    except BrokenProcessPool as error:
        raise _lost_process(error) from error
    finally:
        if tasks:
            end.send(None)
        executor.shutdown(cancel_futures=True)


def _lost_process(error: BrokenProcessPool) -> HeurxError:
    lost = HeurxError(
        "a process that calls the function ended abruptly",
        'in a script, put the call under `if __name__ == "__main__":`. If the function crashed or ran out '
        "of memory, checkpoint= lets the same command go on",
    )
    vars(lost).update(vars(error))
    return lost


class _Parcel:
    """Travels by cloudpickle, which can send lambdas and a notebook's functions, if it travels at all."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents

    @cached_property
    def _pickled(self) -> bytes:
        try:
            _Pickler(written := io.BytesIO()).dump(self.contents)
            return written.getvalue()
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(
                f"the function or its data cannot be sent to another process: {error}",
                "open files, locks and connections inside the function, or use a ThreadPoolExecutor",
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return (_opened_once if isinstance(self.contents, Job) else _opened), (self._pickled,)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """A helper is pickled by its name, which another process may not know."""
        if isinstance(value, Routine) and (
            value.__module__ == "__main__" or "<" in value.py_func.__qualname__
        ):
            return Routine, (value.py_func, value.unchecked, value.fastmath, value.inline)
        return super().reducer_override(value)


def _opened(pickled: bytes) -> _Parcel:
    return _Parcel(pickle.loads(pickled))


@lru_cache(maxsize=1)
def _opened_once(pickled: bytes) -> _Parcel:
    return _opened(pickled)


def _do(job: _Parcel | None, arguments: _Parcel, count: int, name: str = "") -> list[Outcome]:
    own: Job = job.contents if job else _own_job[0]
    return own.outcomes(arguments.contents, count)


def _begin_work(job: _Parcel, ended: Any) -> None:
    # Ctrl-C reaches every process of a terminal, and it is the run that decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _own_job[:] = [job.contents]
    # Forked processes would all draw the same noise.
    np.random.seed()
    threading.Thread(target=_exit_with, args=(ended,), daemon=True).start()


def _exit_with(ended: Any) -> None:
    parent: Any = multiprocessing.parent_process()
    multiprocessing.connection.wait([parent.sentinel, ended])
    os._exit(1)
