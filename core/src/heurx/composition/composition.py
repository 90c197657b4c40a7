"""`compose`, and the composition that it returns."""

import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from heurx.compiler import overhead
from heurx.composition.description import counts, describe, replay_data
from heurx.composition.loading import Loaded, load, starting_row
from heurx.composition.planner import Planner, Settings, grouped
from heurx.engine.final_evaluation import gap_of, judge
from heurx.engine.plan import Stage
from heurx.engine.progress import Observer
from heurx.engine.provenance import environment
from heurx.engine.result import Result, Seconds
from heurx.engine.runner import Runner, RunSettings
from heurx.errors import InputError, suggest
from heurx.options import component, option
from heurx.plugins import Registry, installed
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance


@component
class _RunOptions:
    seed: int = option(0, "Fixes every random choice.", minimum=0, below=2**64)
    workers: int = option(1, "Cores to use.", minimum=1, maximum=256)


@attrs.define
class Composition:
    """A problem's instance joined to a search. It holds no run state, so it can run many times."""

    registry: Registry
    loaded: Loaded
    search: Any
    chosen: Mapping[str, Any]
    settings: Settings
    unreported_overhead: float = 0.0

    @property
    def instance(self) -> Instance:
        return self.loaded.instance

    def plan(self, budget: Budget | None = None) -> list[Stage]:
        """The component in every role. Defaults, and the choice of `auto`, depend on the budget."""
        planner = Planner(self.registry, self.loaded.name, self.instance, self.chosen, self.settings)
        with overhead():
            return planner.plan(self.search, (budget or Budget()).or_default())

    def validate(self, budget: Budget | None = None) -> None:
        """Raise any error that `run` would raise before it starts to search."""
        budget = (budget or Budget()).or_default()
        settings = RunSettings(budget=budget, seed=0, workers=1, start=None, check=False)
        Runner(self.instance, self.plan(budget), settings, None, 0.0).build()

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
        observer: Observer | None = None,
    ) -> Result:
        """Search until the first limit is met; with no limit, for a few seconds.

        `start` is a solution, a result or a file of either. `check` verifies every delta. `observer` is
        called with a `Progress` about twenty times a second.
        """
        budget = Budget(
            time_limit=time_limit,
            max_iterations=max_iterations,
            max_evaluations=max_evaluations,
            max_stall=max_stall,
            target=target,
        ).or_default()
        given = _RunOptions(seed=secrets.randbits(32) if seed is None else seed, workers=workers)
        before = overhead.seconds()
        stages = self.plan(budget)
        row = None if start is None else starting_row(self.instance, start)
        self.unreported_overhead += overhead.seconds() - before
        # Each worker prices its own first solution, in the first stage's share of the budget.
        affordable = budget.share(stages[0].share).max_evaluations or given.workers
        team = max(1, min(given.workers, affordable - self.instance.assessing_evaluates))
        settings = RunSettings(budget=budget, seed=given.seed, workers=team, start=row, check=check)
        return self.perform(stages, settings, observer)

    def perform(self, stages: Sequence[Stage], settings: RunSettings, observer: Observer | None) -> Result:
        """Carry out a plan; `run` and `replay` both end here."""
        loaded, instance = self.loaded, self.instance
        before, self.unreported_overhead = overhead.seconds() - self.unreported_overhead, 0.0
        with overhead():
            # Before the run, as a cost function may count or remember its calls.
            _ = loaded.checksum
        runner = Runner(instance, stages, settings, observer, loaded.seconds)
        runner.run()
        final = judge(runner)
        finished = runner.seconds()
        reference, compiling = gap_of(final.assessment, instance), overhead.seconds() - before
        return Result(
            objective=final.assessment.objective,
            sense="maximize" if instance.maximize else "minimize",
            feasible=bool(final.assessment.feasible),
            solution=instance.export(final.row),
            reference=reference,
            metrics=dict(final.assessment.metrics),
            seed=settings.seed,
            iterations=sum(worker.run.iterations for worker in runner.workers),
            evaluations=final.evaluations,
            stop_reason=runner.stop_reason,
            seconds=Seconds(
                compile=compiling,
                load=loaded.seconds,
                construct=runner.constructed - loaded.seconds,
                search=runner.searched - runner.constructed,
                to_best=final.seconds_to_best,
                total=finished + compiling,
            ),
            counts=counts(runner),
            composition=describe(loaded, runner),
            environment=environment(self.registry),
            trace=final.trace,
            replay=replay_data(loaded, runner),
        )

    def save_solution(self, result: Result, path: str | os.PathLike[str]) -> None:
        """Write the result's solution in the problem's own format, such as a .tour file."""
        self.instance.write_solution(self.instance.parse(result.solution), Path(path))


def compose(
    problem: Any,
    search: Any = "auto",
    instance: Any = None,
    *,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    **roles: Any,
) -> Composition:
    """Join a problem's instance to a search.

    Each role, such as `neighbourhood` or `tabu_memory`, takes a registered name or a configured component,
    and gets a default if left out. `options` maps "role.option" or "component.option" to a value.
    `instance` is a path, a generator such as "uniform:1000", data in memory, or None for the built-in one.
    """
    before = overhead.seconds()
    with overhead():
        registry = registry or installed()
    chosen = {name.replace("_", "-"): choice for name, choice in roles.items() if choice is not None}
    for role in chosen.keys() - registry.roles.keys():
        raise InputError(f"there is no role {role!r}", suggest(role, registry.roles))
    settings: dict[str, Any] = grouped(options or {})
    composition = Composition(registry, load(registry, problem, instance, settings), search, chosen, settings)
    # What `auto` means depends on the budget, so only a named search can be refused this early.
    if search != "auto":
        composition.plan()
    composition.unreported_overhead = overhead.seconds() - before
    return composition
