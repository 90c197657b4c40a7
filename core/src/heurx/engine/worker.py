"""One worker's run, from the Python side: its limits in each stage, its timings and why it stopped."""

import math
from collections.abc import Callable

import numpy as np

from heurx.compiler import Array
from heurx.engine.delta_checks import NEVER, delta_checks
from heurx.engine.pacing import Chunks, Pacer
from heurx.engine.run import Run
from heurx.engine.steps import RecordingRun, StepLog
from heurx.engine.trace import new_trace, timed_rows
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance
from heurx.protocols.rng import rng_for

_FIRST_CYCLE_PER_VALUE = 1000
_TIMING_SPACING = 1.01


class Worker:
    def __init__(
        self,
        instance: Instance,
        seed: int,
        index: int,
        on_pause: Callable[["Worker"], None],
        check: bool = False,
        steps: int = 0,
    ) -> None:
        self.instance, self.index = instance, index
        solution = instance.solution()
        snapshots, checks = (
            (solution.snapshot(), solution.snapshot()),
            delta_checks(instance, solution, check),
        )
        self.run = (RecordingRun if steps else Run)(
            solution, rng_for(seed, index), *snapshots, new_trace(), checks, lambda: on_pause(self)
        )
        self.run.log = StepLog(instance, self.run, steps)
        self.pacer = Pacer(self.run, Chunks(), 0.0, None)
        self.timings: list[tuple[int, float]] = []

    def begin_stage(self, until: Budget, workers: int, kept_back: int) -> None:
        """Set the limits from the whole run's budget up to the end of this stage."""
        run, size = self.run, self.instance.encoding.size
        evaluations = until.max_evaluations and max(1, until.max_evaluations - kept_back)
        run.evaluation_limit = self._part_of(evaluations, workers)
        run.iteration_limit = self._part_of(until.max_iterations, workers)
        run.stall_limit, run.next_review = until.max_stall or NEVER, 0
        if until.target is not None:
            run.target = -until.target if self.instance.maximize else until.target
        run.next_check = run.checks.tried = 0
        run.first_evaluation, run.first_iteration = run.evaluations, run.iterations
        run.best_iteration, run.time_share = run.iterations, 0.0
        run.share_per_evaluation = 1 / max(1, run.evaluation_limit - run.evaluations)
        run.share_per_iteration = 1 / max(1, run.iteration_limit - run.iterations)
        run.open_ended = until.time_limit is None and run.evaluation_limit == run.iteration_limit == NEVER
        if run.open_ended:
            run.share_per_evaluation = 1 / (_FIRST_CYCLE_PER_VALUE * max(1, size))

    def note_time(self, seconds: float, always: bool = False) -> None:
        if always or seconds > _TIMING_SPACING * self.timings[-1][1]:
            self.timings.append((self.run.evaluations, seconds))

    def rank(self) -> tuple[float, float]:
        return self.run.best_violation, self.run.best_objective

    def has_solution(self) -> bool:
        return self.run.best_violation < math.inf

    def on_target(self) -> bool:
        return self.run.best_violation <= 0 and self.run.best_objective <= self.run.target

    def take_candidate(self) -> None:
        """After an error, make the best trial the best solution, if the search had not got to it yet."""
        run, row = self.run, self.instance.encoding.row()
        if run.candidate_objective < math.inf and self.rank() > (0, run.candidate_objective):
            run.candidate.store(row)
            run.adopt(row, run.candidate.cost)

    def best_row(self) -> Array:
        row = self.instance.encoding.row()
        self.run.store_best(row)
        return row

    def stop_reason(self) -> str:
        run = self.run
        reasons = {
            "target": self.on_target(),
            self.pacer.stop_reason or "max-evaluations": run.evaluations >= run.evaluation_limit,
            "max-iterations": run.iterations >= run.iteration_limit,
            "max-stall": run.iterations - run.best_iteration >= run.stall_limit,
        }
        return next((reason for reason, met in reasons.items() if met), "finished")

    def improvements(self) -> Array:
        return timed_rows(self.run.trace.improvements[: self.run.trace.improved], self.timings)

    def samples(self) -> Array:
        run = self.run
        best = run.best_objective if run.best_violation <= 0 else math.inf
        last = [run.iterations, run.evaluations, run.solution.objective(), best]
        return timed_rows(np.vstack([run.trace.samples[: run.trace.sampled], last]), self.timings)

    def _part_of(self, total: int | None, workers: int) -> int:
        return NEVER if total is None else total // workers + (self.index < total % workers)
