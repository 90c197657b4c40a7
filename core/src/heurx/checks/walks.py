"""Walks through a neighbourhood, with every move judged on a second solution that is loaded afresh."""

import math
from collections.abc import Iterator

import attrs
import numpy as np

from heurx.checks.bench import Bench, broken, shown, trials
from heurx.compiler import Array
from heurx.protocols.neighbourhood import Move
from heurx.protocols.solution import Solution

_MOVES, _MOVES_PER_START = 400, 50


@attrs.frozen
class Priced:
    """A move, with the solution that it was priced on."""

    move: Move
    delta: float
    row: Array
    cost: float
    violation: float


def any_move(bench: Bench) -> Move:
    """A drawn move, or one that is listed."""
    part, rng = bench.part, bench.rng
    if part.offers("move_at") and part.sites() and rng.below(2):
        site = rng.below(part.sites())
        if count := part.moves_at(site):
            return part.move_at(site, rng.below(count))
    return part.random_move(rng)


def priced_moves(bench: Bench, most: int = _MOVES) -> Iterator[Priced]:
    """Moves that can be made, each on the solution as the caller left it."""
    solution = bench.solution
    for trial in trials(most):
        if trial % _MOVES_PER_START == 0:
            bench.start()
        row, move = bench.row(), any_move(bench)
        delta = float(bench.part.delta(move))
        if not np.array_equal(bench.row(), row):
            fix = "work on a copy, or undo the change"
            raise broken(bench.part, "delta", "changed the solution", fix, solution=row, move=move)
        if math.isnan(delta) and math.isfinite(solution.cost):
            fix = "return infinity for a move that cannot be made"
            raise broken(bench.part, "delta", "returned NaN", fix, solution=row, move=move)
        if delta < math.inf:
            yield Priced(move, delta, row, solution.cost, solution.violation)


def make(bench: Bench, priced: Priced) -> None:
    bench.solution.cost += priced.delta
    bench.part.apply(priced.move)
    bench.require_valid(bench.row(), bench.part, "apply", solution=priced.row, move=priced.move)


def deltas(bench: Bench) -> None:
    witness = bench.twin()
    for priced in priced_moves(bench):
        make(bench, priced)
        _judge(bench, witness, priced, "delta")


def deferred_moves(bench: Bench) -> None:
    """A search may price many moves, and then make any of them."""
    witness = bench.twin()
    for priced in priced_moves(bench, _MOVES // 4):
        bench.part.delta(any_move(bench))
        make(bench, priced)
        _judge(bench, witness, priced, "deferred")


def undo(bench: Bench) -> None:
    solution, witness = bench.solution, bench.twin()
    snapshot, saved, left = solution.snapshot(), None, 0
    for priced in priced_moves(bench, _MOVES // 4):
        if saved is None:
            snapshot.save()
            saved, left = priced, 1 + bench.rng.below(4)
        make(bench, priced)
        _judge(bench, witness, priced, "undo")
        left -= 1
        if left == 0:
            snapshot.restore()
            witness.start(saved.row)
            before = witness.solution.cost
            witness.start(bench.row())
            if not bench.agree(before, witness.solution.cost):
                owner, method = (
                    (snapshot, "bring_back")
                    if type(snapshot).__name__ != "Snapshot"
                    else (solution, "snapshot")
                )
                problem = "did not bring back the solution that was saved"
                raise broken(owner, method, problem, "keep a copy", saved=saved.row, restored=bench.row())
            saved = None


def _judge(bench: Bench, witness: Bench, priced: Priced, trial: str) -> None:
    solution, part, case = bench.solution, bench.part, {"solution": priced.row, "move": priced.move}
    witness.start(bench.row())
    fresh = witness.solution
    if not bench.agree(solution.violation, fresh.violation):
        problem = f"left the violation at {shown(solution.violation)}, but it is {shown(fresh.violation)}"
        raise broken(part, "apply", problem, "update `solution.violation` there", **case)
    if not math.isfinite(priced.cost):
        return
    # The two may weigh a penalty differently, so an infeasible solution answers only for the cost it keeps.
    kept, feasible = solution.cost, priced.violation == 0 and fresh.violation == 0
    after = fresh.cost if fresh.violation == 0 else float(solution.evaluate())
    if feasible and not bench.agree(priced.delta, after - priced.cost, max(abs(after), abs(priced.cost))):
        raise _wrong_delta(bench, witness, priced, after, trial)
    if not bench.agree(kept, after, priced.cost):
        if kept == priced.cost + priced.delta:
            raise _wrong_delta(bench, witness, priced, after, trial)
        problem = f"set the cost to {shown(kept)}, but it is {shown(after)}"
        raise broken(part, "apply", problem, "leave `solution.cost` alone: the run adds the delta", **case)
    solution.cost = after


def _wrong_delta(bench: Bench, witness: Bench, priced: Priced, after: float, trial: str) -> Exception:
    """Blames `delta` only if it is also wrong on a solution that has just been loaded."""
    actual, case = after - priced.cost, {"solution": priced.row, "move": priced.move}
    scale = max(abs(after), abs(priced.cost))
    facts = (
        f"{shown(priced.delta)} against a true change of {shown(actual)} "
        f"(the cost went from {shown(priced.cost)} to {shown(after)})"
    )
    if np.array_equal(bench.row(), priced.row):
        fix = "change `scene.solution.values` itself, not a copy of it"
        return broken(bench.part, "apply", f"left the solution as it was: {facts}", fix, **case)
    witness.start(priced.row)
    afresh = float(witness.part.delta(priced.move))
    witness.part.apply(priced.move)
    witness.start(witness.row())
    if not bench.agree(afresh, witness.solution.cost - priced.cost, scale):
        sign = ": the sign is wrong" * bench.agree(priced.delta, -actual, scale)
        fix = "return the cost after `apply` minus the cost before"
        if type(bench.solution).refresh is Solution.refresh and not sign:
            fix += "; if it reads a cache, give the solution a `refresh` that fills it"
        return broken(bench.part, "delta", f"reported {facts}{sign}", fix, **case)
    if trial == "deferred" and bench.agree(afresh, priced.delta, scale):
        problem = f"made another move than the one given, after a second was priced: {facts}"
        return broken(bench.part, "apply", problem, "rely on the move, not on what `delta` saw last", **case)
    problem = f"leaves a cache out of date, so that a later delta was {facts}"
    fix = "update every cache in `apply`, and rebuild it in the solution's `refresh`"
    return broken(bench.part, "apply", problem, fix, **case)
