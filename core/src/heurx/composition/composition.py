"""`compose`, and the composition that it returns."""

import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import attrs

from heurx.compiler import Array, overhead
from heurx.composition.description import describe
from heurx.composition.loading import Loaded, load, starting_row
from heurx.composition.outcome import outcome_of
from heurx.composition.planner import Planner, Settings, grouped
from heurx.composition.presets import PRESETS, Presets
from heurx.engine.plan import USER, Stage
from heurx.engine.progress import Observer, Progress
from heurx.engine.progress_line import ProgressLine
from heurx.engine.result import Result
from heurx.engine.runner import Runner, RunSettings
from heurx.engine.short_runs import uncompiled_if_short
from heurx.engine.steps import MOST_STEPS
from heurx.errors import InputError, Refusal, suggest
from heurx.options import component, option
from heurx.plugins import Registry, installed
from heurx.protocols.budget import Budget
from heurx.protocols.preset import DEFAULT
from heurx.protocols.problem import Instance

T = TypeVar("T")


@component
class _RunOptions:
    seed: int = option(0, "Fixes every random choice.", minimum=0, below=2**64)
    workers: int = option(1, "Cores to use.", minimum=1, maximum=256)
    steps: int = option(0, "Iterations to record.", minimum=0, maximum=MOST_STEPS)


@attrs.define
class Composition:
    """A problem's instance joined to a search. It holds no run state, so it can run many times."""

    registry: Registry
    loaded: Loaded
    search: Any
    chosen: Mapping[str, Any]
    settings: Settings
    preset: str = DEFAULT
    unreported_overhead: float = 0.0

    @property
    def instance(self) -> Instance:
        return self.loaded.instance

    def with_search(
        self,
        search: Any = "auto",
        *,
        options: Mapping[str, Any] | None = None,
        preset: str | None = None,
        **roles: Any,
    ) -> "Composition":
        """Another search on the same instance, which is not loaded again. It takes what `compose` takes."""
        return _joined(self.registry, self.loaded, search, roles, grouped(options or {}), preset)

    def planner(self, chosen: Mapping[str, Any] | None = None, source: str = USER) -> Planner:
        presets = Presets(self.registry, self.instance, self.loaded.fits, self.preset)
        return Planner(presets, self.chosen if chosen is None else chosen, self.settings, source)

    def plan(self, budget: Budget | None = None) -> list[Stage]:
        """The component in every role that is used. Defaults, and `auto`'s choice, depend on the budget."""
        return self._built(budget).stages_in_use()

    def dry_run(self, budget: Budget | None = None) -> dict[str, Any]:
        """A result's `composition` without the run: each role and option, and where its value came from."""
        return describe(self.loaded, self.preset, self._built(budget))

    def validate(self, budget: Budget | None = None) -> None:
        """Raise any error that `run` would raise before it starts to search. So do `plan` and `dry_run`."""
        self._built(budget)

    def run(
        self,
        *,
        time_limit: float | None = None,
        max_iterations: int | None = None,
        max_evaluations: int | None = None,
        max_stall: int | None = None,
        target: float | None = None,
        seed: int | None = None,
        start: Any = None,
        workers: int = 1,
        check: bool = False,
        steps: int = 0,
        observer: Observer | None = None,
        progress: bool = False,
        stop: Callable[[Progress], Any] | None = None,
    ) -> Result:
        """Search until the first limit is met; with no limit, for a few seconds.

        `start` is a solution, a result or a file of either. `check` verifies every delta. `observer` is
        called with a `Progress` about twenty times a second, and `progress` shows one on standard error.
        `stop` gets one too, and ends the run by returning true. `steps` records so many iterations.
        """
        budget = Budget(
            time_limit=time_limit,
            max_iterations=max_iterations,
            max_evaluations=max_evaluations,
            max_stall=max_stall,
            target=target,
        ).or_default()
        given = _RunOptions(seed=secrets.randbits(32) if seed is None else seed, workers=workers, steps=steps)
        row = None if start is None else self.starting_row(start)
        if not (stop is None or callable(stop)):
            raise InputError(f"stop cannot be {stop!r:.60}", "give a function of a Progress, or use target")
        line = ProgressLine(observer) if progress else None

        def perform(stages: Sequence[Stage]) -> Result:
            # Each worker prices its own first solution, in the first stage's share of the budget.
            affordable = budget.share(stages[0].share).max_evaluations or given.workers
            team = max(1, min(given.workers, affordable - self.instance.closing(budget).evaluations))
            settings = RunSettings(
                budget=budget,
                seed=given.seed,
                workers=team,
                start=row,
                check=check,
                steps=given.steps,
                stop=stop,
            )
            return self.perform(stages, settings, line or observer)

        result = self._with_first_plan(budget, perform)
        if line:
            line.finish(result)
        return result

    def starting_row(self, start: Any) -> Array:
        return starting_row(self.instance, start)

    def perform(self, stages: Sequence[Stage], settings: RunSettings, observer: Observer | None) -> Result:
        """Carry out a plan; `run` and `replay` both end here."""
        before, self.unreported_overhead = overhead.seconds() - self.unreported_overhead, 0.0
        with overhead():
            # Before the run, as a cost function may count or remember its calls.
            _ = self.loaded.checksum
        with uncompiled_if_short(self.instance, stages, settings.budget, settings.workers):
            runner = Runner(self.instance, stages, settings, observer, self.loaded.seconds)
            return outcome_of(runner, self.loaded, self.preset, self.registry, before)

    def save_solution(self, result: Result, path: str | os.PathLike[str]) -> None:
        """Write the result's solution in the problem's own format, such as a .tour file."""
        self.instance.write_solution(self.instance.parse(result.solution), Path(path))

    def _built(self, budget: Budget | None) -> Runner:
        budget = (budget or Budget()).or_default()
        settings = RunSettings(budget=budget, seed=0, workers=1, start=None, check=False)

        def build(stages: Sequence[Stage]) -> Runner:
            runner = Runner(self.instance, stages, settings, None, 0.0)
            with uncompiled_if_short(self.instance, stages, Budget(max_evaluations=1), 1):
                runner.build()
            return runner

        return self._with_first_plan(budget, build)

    def _with_first_plan(self, budget: Budget, use: Callable[[Sequence[Stage]], T]) -> T:
        """Use the first candidate that is not refused. If all are, the first one's reason is the error."""
        planner, refusals, before = self.planner(), [], overhead.seconds()
        with overhead():
            candidates = list(planner.candidates(self.search, budget))
        for search, source in candidates:
            try:
                with overhead():
                    stages = planner.plan(search, budget, source)
                self.unreported_overhead += overhead.seconds() - before
                return use(stages)
            except Refusal as refusal:
                # One that comes from inside a cost function, after a solution, is the user's own.
                if hasattr(refusal, "heurx_result"):
                    raise
                refusals.append(refusal)
                before = overhead.seconds()
        raise refusals[0]


def compose(
    problem: Any,
    search: Any = "auto",
    instance: Any = None,
    *,
    options: Mapping[str, Any] | None = None,
    preset: str | None = None,
    registry: Registry | None = None,
    **roles: Any,
) -> Composition:
    """Join a problem's instance to a search.

    Each role, such as `neighbourhood` or `tabu_memory`, takes a registered name or a configured component,
    and gets a default if left out. `options` maps "role.option" or "component.option" to a value.
    `instance` is a path, a generator such as "uniform:1000", data in memory, or None for the built-in one.
    `preset="textbook"` replaces the tuned defaults by the plain method.
    """
    before = overhead.seconds()
    with overhead():
        registry = registry or installed()
    settings: dict[str, Any] = grouped(options or {})
    loaded = load(registry, problem, instance, settings)
    composition = _joined(registry, loaded, search, roles, settings, preset)
    composition.unreported_overhead = overhead.seconds() - before
    return composition


def _joined(
    registry: Registry, loaded: Loaded, search: Any, roles: Mapping[str, Any], settings: Settings, preset: Any
) -> Composition:
    chosen = {name.replace("_", "-"): choice for name, choice in roles.items() if choice is not None}
    for role in chosen.keys() - registry.roles.keys():
        raise InputError(f"there is no role {role!r}", suggest(role, registry.roles))
    preset, known = str(preset or DEFAULT).lower(), {found.entry.name for found in registry.entries(PRESETS)}
    if preset not in known:
        raise InputError(f"there is no preset {preset!r}", suggest(preset, known))
    composition = Composition(registry, loaded, search, chosen, settings, preset)
    # What `auto` means depends on the budget, so only a named search can be refused this early.
    if search != "auto":
        with overhead():
            composition.planner().plan(search, Budget().or_default())
    return composition
