"""Evaluates a finished run afresh, trusting none of the search's running totals."""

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

_ROUNDING = 1e-9
# What the sum of a whole run's deltas may be out by, in the precision of one of them.
_DRIFT = 10


@attrs.frozen
class FinalEvaluation:
    """`fault` is an error that the user must see, though there is a solution to keep."""

    row: Array
    assessment: Assessment
    evaluations: int
    stop_reason: str
    trace: dict[str, list[float]]
    seconds_to_best: float
    fault: Exception | None = None


def evaluate_finally(runner: Runner, failed: bool) -> FinalEvaluation:
    """After a run has `failed`, a function of the user's is not called again."""
    instance, leader, start = runner.instance, runner.leader(), runner.start
    if not leader.has_solution() or leader.run.best_objective == math.inf:
        reasons = [
            "no solution that was tried had a finite cost",
            instance.why_nothing_was_finite(leader.run.solution),
        ]
        raise InputError("; ".join(filter(None, reasons)), "check the cost function")
    best, tracked = leader.best_row(), _as_tracked(*leader.rank(), instance)
    if invalid := instance.encoding.fault(best):
        raise ContractError(f"the best solution is not valid: {invalid}", "run again with --check")
    # Choosing among noisy costs takes more calls.
    hurried = instance.noisy and (failed or runner.stop_reason == "interrupted")
    row, found, fault = best if hurried else instance.choose(best, leader.run.solution), tracked, None
    evaluations = sum(worker.run.evaluations for worker in runner.workers)
    # A budget of one evaluation for each worker leaves none to repeat.
    spent = evaluations == runner.settings.budget.max_evaluations
    if not (runner.closing.last_call and (failed or spent)):
        found, fault = _recomputed(row, runner, tracked)
        evaluations += runner.closing.last_call
    if row is best:
        fault = fault or _wrong_deltas(runner, row, tracked, found)
        if start and _is_worse(found, at_start := _as_tracked(*start.rank, instance), instance):
            row = start.row
            found = at_start if instance.assessing_evaluates else _recomputed(row, runner, at_start)[0]
    reason = "error" if fault else _true_reason(runner, found)
    return FinalEvaluation(row, found, evaluations, reason, *_trace(runner), fault)


def gap_of(assessment: Assessment, instance: Instance) -> Gap | None:
    reference = instance.reference or instance.bound()
    if reference is None:
        return None
    objective, value = assessment.objective, reference.value
    beaten = objective > value if instance.maximize else objective < value
    exact = isinstance(objective, int) and isinstance(value, int)
    beaten = beaten and (exact or not math.isclose(objective, value, rel_tol=_ROUNDING))
    if beaten and assessment.feasible and reference.kind != "best-known":
        raise ContractError(
            f"the objective {objective} beats the proven {reference.kind}, {value}, of {instance.name}",
            "the instance's data, its reference or the cost function is wrong",
        )
    return Gap(value, reference.kind, reference.gap(objective, instance.maximize))


def _as_tracked(violation: float, cost: float, instance: Instance) -> Assessment:
    metrics = {"violation": violation} if violation > 0 else {}
    return Assessment(-cost if instance.maximize else cost, violation <= 0, metrics)


def _recomputed(row: Array, runner: Runner, tracked: Assessment) -> tuple[Assessment, Exception | None]:
    """The search has had a number for this solution, so a last call that gives none must not lose it."""
    try:
        found = runner.instance.assess(row, runner.leader().run.solution)
        numbers = found.objective, found.metrics.get("violation")
        if all(math.isfinite(number) for number in numbers if isinstance(number, float)):
            return found, None
        outcome = "gave no finite number"
    except Exception as error:
        if not runner.instance.assessing_evaluates:
            return tracked, error
        outcome = f"raised {error!r}"
    warnings.warn(
        f"recomputing the result {outcome}; it has the cost that the search found", RuntimeWarning, 1
    )
    return tracked, None


def _wrong_deltas(runner: Runner, row: Array, tracked: Assessment, found: Assessment) -> ContractError | None:
    """The error for a delta that is wrong too seldom for the early checks."""
    instance, run = runner.instance, runner.leader().run
    sums_deltas = any(worker.run.checks.made for worker in runner.workers)
    scale = max(run.checks.scale, abs(found.objective))
    allowed = _DRIFT * max(run.checks.precision, 1000 * instance.precision, 1e-5) * scale
    if not (sums_deltas and found.feasible) or abs(tracked.objective - found.objective) <= allowed:
        return None
    if not instance.assessing_evaluates:
        # A problem's `assess` may speak in other units than its search.
        found = Instance.assess(instance, row, run.solution)
        if abs(tracked.objective - found.objective) <= allowed:
            return None
    stages = runner.stages_in_use()
    moves = dict.fromkeys(c.name for s in stages for r in s.neighbourhood_roles for c in s.roles.get(r, ()))
    return ContractError(
        f"the deltas of {' or '.join(moves)} added up to an objective of {tracked.objective:.10g}, "
        f"but it is {found.objective:.10g}",
        "run again with --check (in Python, check=True), which names the first move that is priced wrongly",
    )


def _is_worse(found: Assessment, other: Assessment, instance: Instance) -> bool:
    if found.feasible != other.feasible or not found.feasible:
        return other.feasible
    shortfall = other.objective - found.objective if instance.maximize else found.objective - other.objective
    return shortfall > instance.precision * abs(other.objective)


def _true_reason(runner: Runner, found: Assessment) -> str:
    """A noisy function can meet the target once, and miss it when it is asked again."""
    target = runner.settings.budget.target
    if runner.stop_reason == "target" and target is not None:
        return "target-unconfirmed" if _is_worse(found, Assessment(target), runner.instance) else "target"
    return runner.stop_reason


def _trace(runner: Runner) -> tuple[dict[str, list[float]], float]:
    """The first worker's walk with every worker's improvements; counts are scaled to the whole team."""
    workers = runner.workers
    rows = np.vstack([workers[0].samples(), *(worker.improvements() for worker in workers)])
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    rows[:, 4] = np.minimum.accumulate(rows[:, 4])
    totals = [sum(w.run.iterations for w in workers), sum(w.run.evaluations for w in workers)]
    rows[:, 1:3] = np.minimum(rows[:, 1:3] * len(workers), totals)
    return columns_of(rows, runner.instance.maximize), float(rows[np.argmin(rows[:, 4]), 0])
