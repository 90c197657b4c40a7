"""The course protocol from end to end."""

import math
import os
from collections.abc import Sequence
from typing import Any

import attrs

from heurx.errors import InputError
from heurx_course import syllabus
from heurx_course.factors import annealing_finding, genetic_finding, tabu_finding
from heurx_course.methods import FROM_GRASP, grasp_finding, verdict_finding
from heurx_course.scaling import ScalingPlanner
from heurx_study import (
    Campaign,
    Observer,
    ReferenceValues,
    Study,
    Variant,
    best_of_grid,
    read_design,
    split,
)

_MOST_EFFORT = 1000


def run_course(
    problem: str,
    output: str | os.PathLike[str],
    instances: Sequence[Any] = (),
    *,
    seeds: int | None = None,
    effort: float = 1.0,
    observer: Observer | None = None,
    **execution: Any,
) -> Study:
    """Run the protocol for tsp or knapsack; the study's `findings` answer its questions.

    `instances` are as in a study file, and by default generated. The rest is as in `run_study`.
    """
    if not (math.isfinite(effort) and 0 < effort <= _MOST_EFFORT):
        raise InputError(f"the effort cannot be {effort}", f"give a number above 0, up to {_MOST_EFFORT}")
    given = [instances] if isinstance(instances, str | os.PathLike) else instances
    design = read_design(syllabus.syllabus(problem, given, seeds))
    note = (
        f"# Made by `heurx study course --effort {effort:g}`, which scales the levels and sets the budgets.\n"
    )
    variants = [attrs.evolve(variant, budget={}) for variant in design.variants]
    planner = ScalingPlanner(attrs.evolve(design, text=note + design.text), output, effort)
    sides, (*studied, grasp) = split(planner.instances, design.tuning.share), variants
    planner.block("main", list(planner.instances.records), variants, design.offsets)
    with Campaign(planner, "course", observer, **execution) as campaign:
        choices = best_of_grid(campaign, studied, sides.choosing, ReferenceValues(planner.instances.records))
        winners = {choice.winner.algorithm: choice.winner for choice in choices}
        block = planner.block("main", sides.judging, _finalists([*winners.values(), grasp]), design.offsets)
        campaign.announce("Applying the winners", len(block))
        campaign.perform(block)
        with Study(output) as study:
            findings = [
                planner.finding(),
                sides.finding(),
                annealing_finding(study, winners["sa"]),
                tabu_finding(study, winners["tabu"]),
                genetic_finding(study, winners["ga"]),
                grasp_finding(study),
                verdict_finding(study),
            ]
        for finding in findings:
            campaign.conclude(finding)
    return Study(output)


def _finalists(winners: list[Variant]) -> list[Variant]:
    """Each method from random starts, and then from GRASP's."""
    roles, options = syllabus.GRASP_START
    plain = [attrs.evolve(winner, name=winner.algorithm, levels={}) for winner in winners]
    return plain + [
        attrs.evolve(
            v, name=v.name + FROM_GRASP, roles={**v.roles, **roles}, options={**v.options, **options}
        )
        for v in plain
        if v.algorithm != "grasp"
    ]
