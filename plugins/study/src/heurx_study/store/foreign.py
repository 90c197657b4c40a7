"""Results that no search of heurx made: those of outside solvers, and imported ones."""

import math
from collections.abc import Mapping
from typing import Any

import attrs

from heurx import Assessment, Gap, Reference, Result, Seconds
from heurx_study.store.packing import Outcome, success

_KNOWN = ("status", "objective", "feasible", "reference", "gap", "stop_reason")


def foreign_outcome(
    setup: int,
    seed: int,
    found: Assessment,
    *,
    solution: Any,
    seconds: float | None,
    reference: Reference | None,
    maximize: bool,
    method: str,
    environment: Mapping[str, Any],
) -> Outcome:
    """Its trace is one point, at its end. It has no counts, and no phases."""
    time, objective = seconds or 0.0, found.objective
    point = {"seconds": time, "iterations": 0, "evaluations": 0, "current": objective, "best": objective}
    gap = Gap(reference.value, reference.kind, reference.gap(objective, maximize)) if reference else None
    result = Result(
        objective=objective,
        sense="maximize" if maximize else "minimize",
        feasible=bool(found.feasible),
        solution=solution,
        reference=gap,
        metrics=dict(found.metrics),
        seed=seed,
        iterations=0,
        evaluations=0,
        stop_reason="finished",
        seconds=Seconds(compile=0, load=0, construct=0, search=time, to_best=time, total=time),
        composition={"search": "outside", "method": method, "stages": []},
        environment=environment,
        trace={name: [value] * bool(found.feasible and seconds) for name, value in point.items()},
        replay={},
    )
    outcome = success(setup, result)
    measures = {name: outcome.measures[name] for name in _KNOWN}
    return attrs.evolve(outcome, measures=measures | {"seconds": seconds})


def beats_proof(objective: float, reference: Reference, maximize: bool) -> bool:
    beaten = objective > reference.value if maximize else objective < reference.value
    return beaten and reference.kind != "best-known" and not math.isclose(objective, reference.value)
