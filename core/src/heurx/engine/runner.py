"""Takes the workers through the stages of a plan, and keeps the clock."""

import itertools
import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import attrs

from heurx.compiler import Array, compile_ahead, overhead, python_parts
from heurx.engine.pacing import Chunks, Pacer, ReplayPacer, alarm
from heurx.engine.plan import USER, Stage
from heurx.engine.progress import Observer, Progress
from heurx.engine.scene import Scene
from heurx.engine.signals import Signals
from heurx.engine.team import Team, Teammate
from heurx.engine.worker import Worker
from heurx.errors import InputError, PythonSpeedWarning, Refusal
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance

_OBSERVE_EVERY = 0.05
_FINAL = ("target", "interrupted", "stopped")
# Seconds kept back from the time limit for recomputing the result, which shows at a million values.
_JUDGING_PER_VALUE = 1.5e-7


@attrs.frozen(kw_only=True)
class RunSettings:
    """All that fixes a run, given its instance and its stages. `recorded` chunks make it a replay."""

    budget: Budget
    seed: int
    workers: int
    start: Array | None
    check: bool
    recorded: Sequence[Sequence[Chunks]] | None = None
    steps: int = 0
    stop: Callable[[Progress], Any] | None = None


@attrs.frozen
class Start:
    """The user's start once it is repaired, with its violation and its cost."""

    row: Array
    rank: tuple[float, float]


class Runner:
    def __init__(
        self,
        instance: Instance,
        stages: Sequence[Stage],
        settings: RunSettings,
        observer: Observer | None,
        spent: float,
    ) -> None:
        self.instance, self.stages, self.settings, self.observer = instance, stages, settings, observer
        self._origin = overhead.clock() - spent
        self.workers = [
            Worker(
                instance, settings.seed, index, self._pause, settings.check, 0 if index else settings.steps
            )
            for index in range(settings.workers)
        ]
        self.closing = instance.closing(settings.budget)
        instance.begin([worker.run for worker in self.workers], settings.budget)
        self.scenes = [self._scenes_for(stage) for stage in stages]
        self.chunks: list[list[Chunks]] = []
        self.constructed = self.searched = self._observed = spent
        self._calls_to_construct = 0
        self.stop_reason = "interrupted"
        self._scene = self.scenes[0][0]
        self.start: Start | None = None
        self._signals: list[int] = []
        self._stopped = False

    def seconds(self) -> float:
        return overhead.clock() - self._origin

    def leader(self) -> Worker:
        return min(self.workers, key=Worker.rank)

    def build(self) -> list[list[Any]]:
        """All searches are built first, so that a pairing which cannot work is refused before any runs."""
        try:
            searches = [[scene.part("search") for scene in scenes] for scenes in self.scenes]
            for scene in self.scenes[0] if self.settings.start is None else ():
                scene.part("construction")
        except InputError as error:
            raise Refusal(str(error)) from error
        self._refuse_unused()
        return searches

    def stages_in_use(self) -> list[Stage]:
        return [scenes[0].stage_in_use() for scenes in self.scenes]

    def run(self) -> None:
        announce = partial(self._observe, "compiling")
        overhead.on_compile.append(announce)
        try:
            with Signals() as signals:
                self._signals = signals.received
                self._perform(signals)
                self.workers[0].run.log.end()
                signals.raise_any_hangup()
        except BaseException as error:
            self.stop_reason = "interrupted" if isinstance(error, KeyboardInterrupt) else "error"
            for worker in self.workers:
                worker.take_candidate()
            if type(error) is not KeyboardInterrupt or not self.leader().has_solution():
                raise
        finally:
            overhead.on_compile.remove(announce)
            self.instance.end([worker.run for worker in self.workers])
            self.searched = self.seconds()
            for worker in self.workers:
                worker.note_time(self.searched, always=True)

    def _refuse_unused(self) -> None:
        # A composition that serves many runs keeps its construction for those without a start.
        used = {"construction", *(role for stage in self.stages_in_use() for role in stage.roles)}
        for role, choices in (pair for stage in self.stages for pair in stage.roles.items()):
            if role not in used and any(USER in (c.source, *c.sources.values()) for c in choices):
                searches = " and ".join(stage.name for stage in self.stages)
                raise Refusal(f"{searches}, as composed here, uses no {role}", f"leave the {role} out")

    def _scenes_for(self, stage: Stage) -> list[Scene]:
        team, budget = Team(len(self.workers)), self.settings.budget.share(stage.share)
        return [
            Scene(self.instance, stage, w.run, budget, Teammate(team, w.index, team.size))
            for w in self.workers
        ]

    def _perform(self, signals: Signals) -> None:
        searches = self.build()
        for name in sorted({type(part).__name__ for stage in searches for part in python_parts(stage[0])}):
            warnings.warn(
                f"{name} is not compiled, so it and its callers run in Python", PythonSpeedWarning, 1
            )
        self._compile_ahead(searches)
        shares = [*itertools.accumulate(stage.share for stage in self.stages[:-1]), 1.0]
        with alarm([worker.run for worker in self.workers], self.settings.budget.time_limit, signals):
            for index, share in enumerate(shares):
                self._perform_stage(index, searches[index], self.settings.budget.share(share))
                reasons = [worker.stop_reason() for worker in self.workers]
                decisive = (reason for reason in (*_FINAL, *reasons) if reason in reasons)
                self.stop_reason = next((reason for reason in decisive if reason != "finished"), "finished")
                if self.stop_reason in _FINAL:
                    return

    def _compile_ahead(self, searches: list[list[Any]]) -> None:
        """The searches come first, so that LLVM works on them while the short programs are read."""
        run, row = self.workers[0].run, self.instance.encoding.row()
        calls: list[tuple[Any, ...]] = [(stage[0].search,) for stage in reversed(searches)]
        if self.settings.start is None:
            calls.append((run.construct, self._scene.part("construction"), row))
        compile_ahead([*calls, (run.store_best, row), *[(run.adopt, row, 0.0, 0.0)] * (len(searches) > 1)])

    def _perform_stage(self, index: int, searches: list[Any], until: Budget) -> None:
        scenes, self._scene = self.scenes[index], self.scenes[index][0]
        self.chunks.append([Chunks() for _ in self.workers])
        for worker, scene in zip(self.workers, scenes, strict=True):
            worker.begin_stage(until, len(self.workers), self.closing.evaluations)
            scene.begin()
        if index:
            self._hand_on_the_best()
        else:
            self._construct(scenes, until)
        for worker in self.workers:
            self._pace(worker, until, self.seconds())
        self._scene.team.work([search.search for search in searches])

    def _construct(self, scenes: list[Scene], until: Budget) -> None:
        jobs, start = [], self.settings.start
        rows = [self.instance.encoding.row() if start is None else start.copy() for _ in scenes]
        for worker, scene, row in zip(self.workers, scenes, rows, strict=True):
            run = worker.run
            if start is None:
                jobs.append(partial(run.construct, scene.part("construction"), row))
            else:
                jobs.append(partial(run.begin_with, row))
            worker.note_time(self.seconds(), always=True)
            # The search's schedule starts after construction, which the clock can only cut short.
            self._pace(worker, until, until.time_limit or 0.0)
        Team(len(jobs)).work(jobs)
        self.start = None if start is None else Start(rows[0], self.workers[0].rank())
        self.constructed, self._calls_to_construct = self.seconds(), self.workers[0].run.evaluations
        for worker in self.workers:
            worker.note_time(self.constructed, always=True)

    def _hand_on_the_best(self) -> None:
        leader = self.leader()
        row, best = leader.best_row(), leader.run.best
        for worker in self.workers:
            worker.run.adopt(row, best.cost, best.violation)

    def _pace(self, worker: Worker, until: Budget, begins: float) -> None:
        stage, recorded = len(self.chunks) - 1, self.settings.recorded
        chunks, stopped = self.chunks[stage][worker.index], worker.pacer.stop_reason if stage == 0 else None
        if recorded is None:
            ends = until.time_limit and until.time_limit * (1 - self.closing.time_share)
            ends = ends and ends - _JUDGING_PER_VALUE * self.instance.encoding.size
            worker.pacer = Pacer(worker.run, chunks, begins, ends)
        else:
            worker.pacer = ReplayPacer(worker.run, chunks, recorded[stage][worker.index])
        worker.pacer.stop_reason = stopped
        # The first pause comes at the next tick, so that no two things happen at one.
        worker.run.pause_at = 0

    def _pause(self, worker: Worker) -> None:
        seconds = self.seconds()
        # A function of the user's is called once more after the search, and that may take long.
        calls = worker.run.evaluations - self._calls_to_construct
        last_call = (seconds - self.constructed) / calls if self.closing.last_call and calls > 0 else 0
        stop, run = self.settings.stop, worker.run
        if stop and worker.index == 0 and not self._stopped and run.evaluations:
            worst = -math.inf if self.instance.maximize else math.inf
            progress = self._progress("searching")
            self._stopped = bool(
                stop(attrs.evolve(progress, objective=worst) if progress.objective is None else progress)
            )
        worker.pacer.pace(seconds + last_call, self._reason_to_stop())
        if stop:
            # Often enough that a quick function overshoots by about 1%; a slow one is asked after each call.
            run.pause_at = min(run.pause_at, run.ticks + 1 + run.ticks // 100)
        worker.note_time(seconds)
        if worker.index == 0 and seconds >= self._observed + _OBSERVE_EVERY:
            self._observed = seconds
            self._observe("searching")

    def _reason_to_stop(self) -> str | None:
        if self._signals or self._scene.team.failed:
            return "interrupted"
        if self._stopped:
            return "stopped"
        budget = self.settings.budget
        # Under a count, one worker's luck in reaching the target first must not change another's result.
        if budget.max_evaluations is None and budget.max_iterations is None and self.leader().on_target():
            return "target"
        return None

    def _observe(self, phase: Any) -> None:
        if self.observer is not None:
            self.observer(self._progress(phase))

    def _progress(self, phase: Any) -> Progress:
        budget, best, instance = self.settings.budget, self.leader().run, self.instance
        iterations = sum(worker.run.iterations for worker in self.workers)
        evaluations = sum(worker.run.evaluations for worker in self.workers)
        seconds = self.seconds()
        spent = zip(
            (seconds, iterations, evaluations),
            (budget.time_limit, budget.max_iterations, budget.max_evaluations),
            strict=True,
        )
        share = max((min(1.0, used / limit) for used, limit in spent if limit), default=None)
        objective = gap = None
        if best.best_violation <= 0:
            objective = -best.best_objective if instance.maximize else best.best_objective
            gap = instance.reference.gap(objective, instance.maximize) if instance.reference else None
        search = self._scene.stage.name
        return Progress(phase, search, seconds, share, iterations, evaluations, objective, gap)
