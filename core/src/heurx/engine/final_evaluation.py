"""Judges a finished run afresh, trusting none of the search's running totals."""

import math
import warnings

import attrs
import numpy as np

from heurx.compiler import Array
from heurx.engine.result import Gap
from heurx.engine.runner import Runner
from heurx.engine.trace import columns_of
from heurx.errors import ContractError, InputError
from heurx.protocols.problem import Assessment, Instance

_DRIFT = 1e-6


@attrs.frozen
class FinalEvaluation:
    row: Array
    assessment: Assessment
    evaluations: int
    trace: dict[str, list[float]]
    seconds_to_best: float


def judge(runner: Runner) -> FinalEvaluation:
    instance, leader, settings = runner.instance, runner.leader(), runner.settings
    if not leader.has_solution() or leader.run.best_objective == math.inf:
        raise InputError("no solution that was tried had a finite cost", "check the cost function")
    trace, to_best = _trace(runner)
    best = leader.best_row()
    if fault := instance.encoding.fault(best):
        raise ContractError(f"the best solution is not valid: {fault}", "run again with --check")
    row = instance.choose(best, leader.run.solution)
    evaluations = sum(worker.run.evaluations for worker in runner.workers)
    if instance.assessing_evaluates and evaluations == settings.budget.max_evaluations:
        # A budget of one evaluation for each worker leaves none to repeat; the figure is a full evaluation's.
        objective = -leader.run.best_objective if instance.maximize else leader.run.best_objective
        return FinalEvaluation(
            row, Assessment(objective, leader.run.best_violation <= 0), evaluations, trace, to_best
        )
    assessment = instance.assess(row, leader.run.solution)
    if row is best and type(instance).assess is Instance.assess:
        _warn_if_misled(leader.run.best_objective, assessment, trace, instance)
    if settings.start is not None and row is best and not instance.assessing_evaluates:
        at_start = instance.assess(settings.start, leader.run.solution)
        if _rank(at_start, instance) < _rank(assessment, instance):
            row, assessment = settings.start, at_start
    return FinalEvaluation(row, assessment, evaluations + instance.assessing_evaluates, trace, to_best)


def gap_of(assessment: Assessment, instance: Instance) -> Gap | None:
    reference = instance.reference or instance.bound()
    if reference is None:
        return None
    objective, value = assessment.objective, reference.value
    beaten = objective > value if instance.maximize else objective < value
    exact = isinstance(objective, int) and isinstance(value, int)
    beaten = beaten and (exact or not math.isclose(objective, value, rel_tol=1e-9))
    if beaten and assessment.feasible and reference.kind != "best-known":
        raise ContractError(
            f"the objective {objective} beats the proven {reference.kind}, {value}, of {instance.name}",
            "the instance's data, its reference or the cost function is wrong",
        )
    return Gap(value, reference.kind, reference.gap(objective, instance.maximize))


def _warn_if_misled(
    tracked: float, found: Assessment, trace: dict[str, list[float]], instance: Instance
) -> None:
    """The objective is right either way, but a search that was misled has wasted its budget."""
    recomputed = _rank(found, instance)[1]
    scale = max(1.0, abs(recomputed), *map(abs, trace["current"]))
    if found.feasible and abs(tracked - recomputed) > max(_DRIFT, 100 * instance.precision) * scale:
        warnings.warn(
            f"the search believed its best cost to be {tracked:.10g}, but it is {recomputed:.10g}: "
            "a delta or a cache is wrong, and `heurx check` says which",
            RuntimeWarning,
            stacklevel=1,
        )


def _rank(assessment: Assessment, instance: Instance) -> tuple[bool, float]:
    return not assessment.feasible, -assessment.objective if instance.maximize else assessment.objective


def _trace(runner: Runner) -> tuple[dict[str, list[float]], float]:
    """The first worker's walk with every worker's improvements; counts are scaled to the whole team."""
    workers = runner.workers
    rows = np.vstack([workers[0].samples(), *(worker.improvements() for worker in workers)])
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    rows[:, 4] = np.minimum.accumulate(rows[:, 4])
    totals = [sum(w.run.iterations for w in workers), sum(w.run.evaluations for w in workers)]
    rows[:, 1:3] = np.minimum(rows[:, 1:3] * len(workers), totals)
    return columns_of(rows, runner.instance.maximize), float(rows[np.argmin(rows[:, 4]), 0])
