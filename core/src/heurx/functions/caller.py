"""Makes the calls of one worker: none twice, several at once where it can, and each on record."""

import hashlib
import json
import time
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import attrs
import numpy as np

from heurx.compiler import Array
from heurx.functions.checkpoint import Call, Checkpoint
from heurx.functions.job import Job, Outcome
from heurx.functions.pools import Pool
from heurx.functions.unpacking import argument_of_many, takes_arrays
from heurx.protocols.encoding import Encoding

_MOST_REMEMBERED = 500_000
_LONGEST_KEY = 128
# Waiting without a limit would keep Ctrl-C from being seen on Windows.
_SECONDS_OF_A_WAIT = 0.2


@attrs.define
class Facilities:
    """What a run is given to make and record calls with."""

    pool: Pool | None = None
    checkpoint: Checkpoint | None = None


class Caller:
    def __init__(
        self, job: Job, encoding: Encoding, as_list: bool, noisy: bool, facilities: Facilities
    ) -> None:
        self.job, self.encoding, self.noisy, self.facilities = job, encoding, noisy, facilities
        self.as_list = as_list and takes_arrays(encoding)
        self.batches = facilities.pool is not None or job.vectorized
        self.worker, self.failed, self.least_seconds = 0, 0, np.inf
        self.last_error: str | None = None
        self._memory: dict[Any, Outcome] = {}
        self._repeats: Counter[Any] = Counter()
        self._recorded = facilities.checkpoint.outcomes if facilities.checkpoint else {}
        self._ready: dict[Call, Outcome] = {}
        self._tasks: dict[Future[list[Outcome]], list[Call]] = {}
        self._backlog: deque[tuple[list[Call], Any]] = deque()
        self._started: set[Call] = set()

    def key_of(self, row: Array) -> Any:
        # Adding zero turns -0.0 into 0.0. Lists have many rows for one solution, so they go by their export.
        row = row + 0
        if self.facilities.checkpoint or not takes_arrays(self.encoding):
            return json.dumps(self.encoding.export(row))
        written = row.tobytes()
        return written if len(written) <= _LONGEST_KEY else hashlib.blake2b(written, digest_size=16).digest()

    def remembered(self, key: Any) -> Outcome | None:
        return self._memory.get(key)

    def recorded(self, key: Any) -> Outcome | None:
        return self._recorded.get(Call(key))

    def outcome(self, key: Any, row: Array) -> Outcome:
        """Of a call on this row: from the checkpoint, from a batch that is under way, or made now."""
        call = self._call(key)
        if call in self._recorded:
            outcome = self._recorded[call]
        else:
            if call not in self._started:
                self._start({call: row})
            while call not in self._ready:
                self._collect()
            outcome = self._ready.pop(call)
            self._started.remove(call)
        if outcome.error:
            self.failed, self.last_error = self.failed + 1, outcome.error
        if self.noisy:
            self._repeats[key] += 1
            # Only a checkpoint needs the counts for longer than a batch.
            if not (self._started or self.facilities.checkpoint):
                self._repeats.clear()
        else:
            if len(self._memory) >= _MOST_REMEMBERED:
                self._memory.clear()
            self._memory[key] = outcome
        return outcome

    def foresee(self, rows: Sequence[Array]) -> None:
        """Start the calls on these rows, whose outcomes will be asked for in this order."""
        self._abandon_waiting_tasks()
        new, seen = {}, Counter[Any]()
        for row in rows:
            call = self._call(key := self.key_of(row), seen[key])
            seen[key] += 1
            if key not in self._memory and call not in self._recorded and call not in self._started:
                new[call] = row
        if new:
            self._start(new)

    def _call(self, key: Any, ahead: int = 0) -> Call:
        return Call(key, self._repeats[key] + ahead, self.worker) if self.noisy else Call(key)

    def _start(self, rows: dict[Call, Array]) -> None:
        pool, calls = self.facilities.pool, list(rows)
        self._started.update(calls)
        together = self.job.vectorized or (pool and pool.as_lists)
        pieces = min(len(calls), pool.pieces if pool else 1) if together else len(calls)
        for piece in (calls[first::pieces] for first in range(pieces)):
            arguments = [self._argument([rows[call] for call in piece]) for _ in self.job.functions]
            if pool:
                self._backlog.append((piece, arguments))
            else:
                began = time.perf_counter()
                outcomes = self.job.outcomes(arguments, len(piece))
                self.least_seconds = min(self.least_seconds, time.perf_counter() - began)
                self._finish(piece, outcomes)
        self._submit_backlog()

    def _submit_backlog(self) -> None:
        """With a checkpoint, a task waits until one is recorded, so a kill loses only running ones."""
        pool = self.facilities.pool
        while pool and self._backlog and not (self.facilities.checkpoint and len(self._tasks) >= pool.pieces):
            calls, arguments = self._backlog.popleft()
            self._tasks[pool.submit(arguments, len(calls))] = calls

    def _argument(self, rows: list[Array]) -> Any:
        if self.facilities.pool and self.facilities.pool.as_lists:
            return list(map(self.encoding.argument, rows))
        if self.job.vectorized:
            return argument_of_many(self.encoding, np.array(rows))
        return rows[0].tolist() if self.as_list else self.encoding.argument(rows[0])

    def _collect(self) -> None:
        """If a call raises, those that are running beside it may finish and be recorded first."""
        done = wait(self._tasks, _SECONDS_OF_A_WAIT, FIRST_COMPLETED).done
        errors = [error for task in done if (error := task.exception())]
        if errors and self.facilities.checkpoint:
            self._abandon_waiting_tasks()
            while wait(self._tasks, _SECONDS_OF_A_WAIT).not_done:
                pass
        self._take_finished_tasks()
        if errors:
            raise errors[0]
        self._submit_backlog()

    def _take_finished_tasks(self) -> None:
        for task in [task for task in self._tasks if task.done() and not task.exception()]:
            self._finish(self._tasks.pop(task), task.result())

    def _finish(self, calls: list[Call], outcomes: list[Outcome]) -> None:
        for call, outcome in zip(calls, outcomes, strict=True):
            self._ready[call] = outcome
            if self.facilities.checkpoint:
                self.facilities.checkpoint.add(call, outcome)

    def _abandon_waiting_tasks(self) -> None:
        self._tasks = {task: calls for task, calls in self._tasks.items() if not task.cancel()}
        self._backlog.clear()
        self._started = {*self._ready, *(call for calls in self._tasks.values() for call in calls)}

    def close(self) -> None:
        """After an early stop: record what has finished, and let nothing more begin."""
        self._abandon_waiting_tasks()
        self._take_finished_tasks()
