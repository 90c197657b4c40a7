"""One launch of a study: takes blocks of runs, and has those made that the store lacks."""

import itertools
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import Any, Self

import attrs

from heurx.errors import InputError
from heurx.options import component, option
from heurx.plugins import installed
from heurx_study.execution.jobs import Executor, Resources
from heurx_study.running.planner import Planner
from heurx_study.store.blocks import Block
from heurx_study.store.packing import Outcome
from heurx_study.store.records import Finding, RunRecord
from heurx_study.store.writer import Writer

_SAVING_SECONDS = 0.2


@component
class Execution:
    """Where and how the runs are made. None of this changes a result under a counted budget."""

    workers: int | None = option(None, "Local processes. Default: one a core.", minimum=1, maximum=1024)
    scheduler: str | None = option(None, "A Dask scheduler's address, or its scheduler file.")
    executor: str | None = option(None, "A plugin's executor. Default: local, or dask with a scheduler.")
    retry_failed: bool = option(False, "Try again the runs that failed, hung or crashed.")

    def factory(self) -> Callable[[Resources], Executor]:
        if self.workers and self.scheduler:
            raise InputError("--workers is for local processes, not for a --scheduler", "give one of them")
        name = self.executor or ("dask" if self.scheduler else "local")
        return installed().find("heurx_executors", name, label="executor").load()  # type: ignore[no-any-return]


@attrs.define
class Tally:
    """How far a launch is. `stored` runs were there already, `failed` ones count among those `made`, and
    `skipped` ones belong to trials that were dropped.
    """

    stage: str = "Running"
    planned: int = 0
    stored: int = 0
    made: int = 0
    failed: int = 0
    skipped: int = 0
    executor: str = ""


Observer = Callable[[Tally], None]


class Campaign:
    """Use it in a `with` statement."""

    def __init__(self, planner: Planner, kind: str, observer: Observer | None, **execution: Any) -> None:
        self.planner, self.design, self.tally = planner, planner.design, Tally()
        self._kind, self._execution, self._observe = (
            kind,
            Execution(**execution),
            observer or (lambda _: None),
        )
        self._factory = self._execution.factory()
        self._executor: Executor | None = None
        self._begun = False
        self._tried: set[tuple[int, int]] = set()
        self._writer = Writer(planner.folder or ".")
        self.folder = self._writer.file.parent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._executor:
                self._executor.close()
        finally:
            self._writer.close()

    def announce(self, stage: str, runs: int) -> None:
        """Start counting towards a number of runs, which may be an estimate."""
        self.tally = Tally(stage, runs, executor=self.tally.executor)

    def perform(self, block: Block) -> None:
        missing = self._missing(block)
        if missing and self._executor is None:
            resources = Resources(
                workers=self._execution.workers,
                scheduler=self._execution.scheduler,
                timed=self.planner.timed,
                code=self.planner.used,
            )
            self._executor = self._factory(resources)
            self.tally.executor = self._executor.describe()
        self._record(block)
        self.tally.stored += len(block) - len(missing)
        self._observe(self.tally)
        self._make(missing)

    def results(self, block: Block) -> list[RunRecord]:
        self.perform(block)
        return list(block.records(self._writer.attempts()))

    def conclude(self, finding: Finding) -> None:
        self._writer.add_finding(finding)

    def _missing(self, block: Block) -> list[tuple[int, int]]:
        """Variants take turns, so that a machine's drift in speed favours none."""
        attempts = self._writer.attempts()
        wanted: dict[tuple[int, int], None] = {}
        for _, group in itertools.groupby(block.cells, key=lambda cell: cell.instance):
            for offset, cell in itertools.product(block.offsets, list(group)):
                run = cell.setup, cell.first_seed + offset
                if run not in attempts or self._is_to_retry(run, status=attempts[run][1]):
                    wanted[run] = None
        if self._execution.retry_failed:
            self._tried.update(wanted)
        return list(wanted)

    def _is_to_retry(self, run: tuple[int, int], status: str) -> bool:
        return self._execution.retry_failed and status != "done" and run not in self._tried

    def _record(self, block: Block) -> None:
        self._writer.add_setups(self.planner.new_setups)
        self.planner.new_setups.clear()
        if self._begun:
            self._writer.add_block(block)
            return
        about = {
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "kind": self._kind,
            "problem": self.design.problem,
            "text": self.design.text,
            "path": self.design.path,
            "executor": self.tally.executor,
            "code": self.planner.used,
            "solvers": {name: solver.shown for name, solver in self.design.solvers.items()},
            "solver_files": [file for solver in self.design.solvers.values() for file in solver.files],
        }
        self._writer.begin(about, self.planner.instances.records.values(), block)
        self._begun = True

    def _make(self, runs: list[tuple[int, int]]) -> None:
        """Runs that end close together are stored together, since each commit waits for the disk."""
        unsaved: list[Outcome] = []
        saved = 0.0
        try:
            for outcome in self._outcomes(runs):
                unsaved += [outcome] if outcome else []
                if unsaved and time.monotonic() > saved + _SAVING_SECONDS:
                    batch, unsaved = unsaved, []
                    self._writer.add_runs(batch)
                    saved = time.monotonic()
                if outcome:
                    self.tally.made += 1
                    self.tally.failed += outcome.measures["status"] != "done"
                    self._observe(self.tally)
        finally:
            self._writer.add_runs(unsaved)

    def _outcomes(self, runs: list[tuple[int, int]]) -> Iterator[Outcome | None]:
        """None stands for a wait, which must be short for Ctrl-C to get through on Windows."""
        finished: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        submitted = received = 0
        while received < len(runs):
            assert self._executor is not None
            while submitted < min(len(runs), received + self._executor.capacity()):
                self._executor.submit(self.planner.job(*runs[submitted])).add_done_callback(finished.put)
                submitted += 1
            try:
                outcome = finished.get(timeout=_SAVING_SECONDS).result()
            except queue.Empty:
                outcome = None
            received += outcome is not None
            yield outcome
