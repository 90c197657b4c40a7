"""What a study file says."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import attrs

from heurx.options import component, option
from heurx_study.design.factors import Algorithm
from heurx_study.design.sources import Source
from heurx_study.limits import MAX_RUNS
from heurx_study.solvers.solver import Solver
from heurx_study.store.records import Variant

Layout: TypeAlias = Literal["crossed", "one-at-a-time"]


@component
class General:
    """The single values at the top of a study file."""

    seed: int = option(0, "Changes every derived seed.", minimum=0, below=2**63)
    design: Layout = option("crossed", "How the levels of factors are combined.")
    timeout: float | None = option(None, "Seconds after which a run counts as hung.", above=0)


@component
class Tuning:
    """The `[tuning]` table."""

    method: Literal["optuna", "grid"] = option("optuna", "Sample the declared ranges, or try every level.")
    share: float = option(0.3, "The share of the instances that chooses.", above=0, below=1)
    trials: int = option(40, "Configurations to try for each algorithm.", minimum=2, maximum=10_000)
    batch: int = option(4, "Trials that run side by side.", minimum=1, maximum=1000)
    seeds: int | None = option(None, "Runs of a trial on each instance.", minimum=1, maximum=MAX_RUNS)
    prune: float = option(0.1, "Drop a trial that is worse at this level; 0 never does.", minimum=0, below=1)
    fixed: tuple[str, ...] = option((), "Roles and options to leave as they are.")


@attrs.frozen(kw_only=True)
class Design:
    """`offsets` count from each instance's first seed, which is 0 where the file lists the seeds."""

    text: str
    path: str | None
    problem: str
    sources: Sequence[Source]
    offsets: Sequence[int]
    derives_seeds: bool
    algorithms: Sequence[Algorithm]
    variants: Sequence[Variant]
    general: General
    tuning: Tuning
    ranges: Mapping[str, tuple[Any, Any]]
    solvers: Mapping[str, Solver] = attrs.field(factory=dict)

    @property
    def timed(self) -> bool:
        return any("time_limit" in variant.budget for variant in self.variants)
