"""Runs a study: every variant on every instance."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import attrs

from heurx.plugins import installed
from heurx_study.design.model import Design
from heurx_study.design.reading import StudyFile, read_design
from heurx_study.limits import MAX_RUNS, require_at_most
from heurx_study.running.campaign import Campaign, Observer
from heurx_study.running.planner import Planner
from heurx_study.solvers.solver import Given
from heurx_study.store.blocks import Block
from heurx_study.store.reader import Study, stored_attempts
from heurx_study.store.records import Finding


def run_study(
    study: StudyFile,
    output: str | os.PathLike[str],
    *,
    problem: str | None = None,
    solvers: Mapping[str, Given] | None = None,
    observer: Observer | None = None,
    **execution: Any,
) -> Study:
    """Make the runs that the folder `output` lacks, and open it for reading.

    `study` is a TOML file or a dict like one; `problem`, which may be FILE.py:NAME, replaces its own.
    `solvers` has the command or the function of each outside solver that the study names.
    `observer` is called with a `Tally` after each run. The other keywords are `workers`, `scheduler`,
    `executor` and `retry_failed`.
    """
    planner, block = _planned(read_design(study, problem, solvers), output)
    with Campaign(planner, "study", observer, **execution) as campaign:
        campaign.announce("Running", len(block))
        campaign.perform(block)
        if twins := planner.instances.twins():
            same = [f"{name} has the same data, and so the same runs, as {t}." for name, t in twins.items()]
            campaign.conclude(
                Finding("Repeated instances", [*same, "Tests would count them as independent."])
            )
    return Study(output)


def run_course(*arguments: Any, **keywords: Any) -> Study:
    """`heurx_course.run_course`, if that plugin is installed."""
    installed().find("heurx_study_commands", "course", label="command")
    return import_module("heurx_course").run_course(*arguments, **keywords)  # type: ignore[no-any-return]


@attrs.frozen
class Count:
    """The size of a study. `seconds` adds up the time limits of the runs that are not `stored`."""

    instances: int
    variants: int
    seeds: int
    runs: int
    stored: int
    seconds: float


def count_runs(
    study: StudyFile,
    output: str | os.PathLike[str] | None = None,
    *,
    problem: str | None = None,
    solvers: Mapping[str, Given] | None = None,
) -> Count:
    """Check all of a study as `run_study` does, but write nothing."""
    _, block = _planned(read_design(study, problem, solvers), output)
    limits = {variant.name: variant.budget.get("time_limit", 0.0) for variant in block.variants}
    missing = [limits[run.variant] for run in block.records(stored_attempts(output)) if run.id is None]
    instances = len(block.cells) // len(limits)
    return Count(
        instances, len(limits), len(block.offsets), len(block), len(block) - len(missing), sum(missing)
    )


def _planned(design: Design, output: str | os.PathLike[str] | None) -> tuple[Planner, Block]:
    require_at_most(MAX_RUNS, len(design.sources) * len(design.variants) * len(design.offsets), "runs")
    planner = Planner(design, output)
    return planner, planner.block("main", list(planner.instances.records), design.variants, design.offsets)
