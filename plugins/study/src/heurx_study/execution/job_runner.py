"""Makes one run after another, inside a worker process."""

import filecmp
import os
import traceback
from contextlib import suppress
from pathlib import Path

import attrs

from heurx import Composition, Progress, Result
from heurx.errors import HeurxError
from heurx_study.execution.code import installed_code, own_code_here, require_same_code
from heurx_study.execution.identity import identity_of, stable_part
from heurx_study.execution.jobs import Job, WorkerError
from heurx_study.execution.loading import composed, forget_instances, load
from heurx_study.solvers.answers import outcome_of
from heurx_study.solvers.calling import call, end_descendants
from heurx_study.solvers.solver import Solver
from heurx_study.store.packing import Outcome, failure, success

_FRAMES_SHOWN = 4


class JobRunner:
    """`evaluations` rises while a run is alive."""

    def __init__(self) -> None:
        self.code = installed_code()
        self.evaluations = 0
        self._own: dict[str, dict[str, str]] = {}
        self._verified: tuple[Composition, str] | None = None
        self._kinds_read: set[tuple[str, str]] = set()

    def perform(self, job: Job) -> Outcome:
        own = own_code_here(job.problem, job.code.keys() - self.code.keys())
        require_same_code(job.code, self.code | own, "a worker")
        # Python keeps a module as it first imported it, so a process that has met an older state is unfit.
        require_same_code(own, own | self._own.setdefault(job.problem, own), "a worker's process")
        try:
            if job.solver:
                return self._call(job, job.solver)
            result = self._run(job)
            outcome = success(job.setup, result)
        except WorkerError:
            raise
        except HeurxError as error:
            return failure(job.setup, job.seed, "failed", str(error))
        except Exception as error:
            *frames, message = traceback.format_exception(error, limit=-_FRAMES_SHOWN, chain=False)
            return failure(job.setup, job.seed, "failed", "".join([message, *frames[1:]]).rstrip())
        if result.stop_reason == "interrupted":
            # A run that a signal cut short must not pass for a whole one.
            raise KeyboardInterrupt
        return outcome

    def _run(self, job: Job) -> Result:
        base = self._load(job)
        composition = composed(base, job.roles, job.options)
        return composition.run(**job.budget, seed=job.seed, observer=self._observe)

    def _call(self, job: Job, solver: Solver) -> Outcome:
        base = self._load(job)
        values = solver.values(job.options, job.budget) | {"instance": _readable(job), "seed": job.seed}
        try:
            answer, seconds = call(solver, values, base.instance)
        finally:
            # A function may keep helpers from run to run, such as a pool of processes.
            if solver.words:
                end_descendants(os.getpid())
        return outcome_of(job.setup, job.seed, solver.name, base, answer, seconds)

    def _load(self, job: Job) -> Composition:
        source = _readable(job)
        kind = job.problem, Path(source).suffix if job.is_file else ""
        try:
            if kind not in self._kinds_read:
                # A reader's first use is slow, and no run should be charged for that.
                load(job.problem, source, job.options)
                forget_instances()
                self._kinds_read.add(kind)
            if "time_limit" in job.budget:
                # What an earlier run left on the instance, such as candidate lists, would be a head start.
                forget_instances()
            base = load(job.problem, source, job.options)
        except HeurxError as error:
            raise WorkerError(f"a worker cannot load {job.source}: {error}") from None
        if not (self._verified and self._verified[0] is base and self._verified[1] == job.checksum):
            _require_same_data(job, base, source)
            self._verified = base, job.checksum
        if job.local_copy and base.loaded.source != job.source:
            base.loaded = attrs.evolve(base.loaded, source=job.source, path=job.source)
        return base

    def _observe(self, progress: Progress) -> None:
        self.evaluations = progress.evaluations


def _readable(job: Job) -> str:
    """A user's loader may read other files beside the instance, so the original is better than a copy."""
    with suppress(OSError):
        if job.local_copy and "+" in job.checksum and filecmp.cmp(job.source, job.local_copy, shallow=False):
            return job.source
    return job.local_copy or job.source


def _require_same_data(job: Job, base: Composition, source: str) -> None:
    if source != job.source and "+" in job.checksum:
        # The user's objects may hold the copy's path. The copy itself was sent by the study.
        return
    if stable_part(identity_of(base, source, job.is_file)) != stable_part(job.checksum):
        raise WorkerError(
            f"a worker finds other data in {job.source or base.instance.name} than the study did",
            "leave the instance as it is, seed any random data, use the same Python and numpy everywhere, "
            "and give the command again",
        )
