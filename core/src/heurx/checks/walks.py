"""Walks through a neighbourhood, with every move judged on a second solution that is loaded afresh."""

import math
from collections.abc import Iterator

import attrs
import numpy as np

from heurx.checks.fixture import Fixture, broken, shown, trials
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


def any_move(fixture: Fixture) -> Move:
    """A drawn move, or one that is listed."""
    part, rng = fixture.part, fixture.rng
    if part.offers("move_at") and part.sites() and rng.below(2):
        site = rng.below(part.sites())
        if count := part.moves_at(site):
            return part.move_at(site, rng.below(count))
    return part.random_move(rng)


def priced_moves(fixture: Fixture, most: int = _MOVES) -> Iterator[Priced]:
    """Moves that can be made, each on the solution as the caller left it."""
    solution = fixture.solution
    for trial in trials(most):
        if trial % _MOVES_PER_START == 0:
            fixture.start()
        row, move = fixture.row(), any_move(fixture)
        delta = float(fixture.part.delta(move))
        if not np.array_equal(fixture.row(), row):
            fix = "work on a copy, or undo the change"
            raise broken(fixture.part, "delta", "changed the solution", fix, solution=row, move=move)
        if math.isnan(delta) and math.isfinite(solution.cost):
            fix = "return infinity for a move that cannot be made"
            raise broken(fixture.part, "delta", "returned NaN", fix, solution=row, move=move)
        if delta < math.inf:
            yield Priced(move, delta, row, solution.cost, solution.violation)


def make(fixture: Fixture, priced: Priced) -> None:
    fixture.solution.cost += priced.delta
    fixture.part.apply(priced.move)
    fixture.require_valid(fixture.row(), fixture.part, "apply", solution=priced.row, move=priced.move)


def deltas(fixture: Fixture) -> None:
    witness = fixture.twin()
    for priced in priced_moves(fixture):
        make(fixture, priced)
        _judge(fixture, witness, priced, "delta")


def deferred_moves(fixture: Fixture) -> None:
    """A search may price many moves, and then make any of them."""
    witness = fixture.twin()
    for priced in priced_moves(fixture, _MOVES // 4):
        fixture.part.delta(any_move(fixture))
        make(fixture, priced)
        _judge(fixture, witness, priced, "deferred")


def undo(fixture: Fixture) -> None:
    solution, witness = fixture.solution, fixture.twin()
    snapshot, saved, left = solution.snapshot(), None, 0
    for priced in priced_moves(fixture, _MOVES // 4):
        if saved is None:
            snapshot.save()
            saved, left = priced, 1 + fixture.rng.below(4)
        make(fixture, priced)
        _judge(fixture, witness, priced, "undo")
        left -= 1
        if left == 0:
            snapshot.restore()
            witness.start(saved.row)
            before = witness.solution.cost
            witness.start(fixture.row())
            if not fixture.agree(before, witness.solution.cost):
                owner, method = (
                    (snapshot, "bring_back")
                    if type(snapshot).__name__ != "Snapshot"
                    else (solution, "snapshot")
                )
                problem = "did not bring back the solution that was saved"
                raise broken(owner, method, problem, "keep a copy", saved=saved.row, restored=fixture.row())
            saved = None


def _judge(fixture: Fixture, witness: Fixture, priced: Priced, trial: str) -> None:
    solution, part, case = fixture.solution, fixture.part, {"solution": priced.row, "move": priced.move}
    witness.start(fixture.row())
    fresh = witness.solution
    if not fixture.agree(solution.violation, fresh.violation):
        problem = f"left the violation at {shown(solution.violation)}, but it is {shown(fresh.violation)}"
        raise broken(part, "apply", problem, "update `solution.violation` there", **case)
    if not math.isfinite(priced.cost):
        return
    # The two may weigh a penalty differently, so an infeasible solution answers only for the cost it keeps.
    kept, feasible = solution.cost, priced.violation == 0 and fresh.violation == 0
    after = fresh.cost if fresh.violation == 0 else float(solution.evaluate())
    if feasible and not fixture.agree(priced.delta, after - priced.cost, max(abs(after), abs(priced.cost))):
        raise _wrong_delta(fixture, witness, priced, after, trial)
    if not fixture.agree(kept, after, priced.cost):
        if kept == priced.cost + priced.delta:
            raise _wrong_delta(fixture, witness, priced, after, trial)
        problem = f"set the cost to {shown(kept)}, but it is {shown(after)}"
        raise broken(part, "apply", problem, "leave `solution.cost` alone: the run adds the delta", **case)
    solution.cost = after


def _wrong_delta(fixture: Fixture, witness: Fixture, priced: Priced, after: float, trial: str) -> Exception:
    """Blames `delta` only if it is also wrong on a solution that has just been loaded."""
    actual, case = after - priced.cost, {"solution": priced.row, "move": priced.move}
    scale = max(abs(after), abs(priced.cost))
    facts = (
        f"{shown(priced.delta)} against a true change of {shown(actual)} "
        f"(the cost went from {shown(priced.cost)} to {shown(after)})"
    )
    if np.array_equal(fixture.row(), priced.row):
        fix = "change `scene.solution.values` itself, not a copy of it"
        return broken(fixture.part, "apply", f"left the solution as it was: {facts}", fix, **case)
    witness.start(priced.row)
    afresh = float(witness.part.delta(priced.move))
    witness.part.apply(priced.move)
    witness.start(witness.row())
    if not fixture.agree(afresh, witness.solution.cost - priced.cost, scale):
        sign = ": the sign is wrong" * fixture.agree(priced.delta, -actual, scale)
        fix = "return the cost after `apply` minus the cost before"
        if type(fixture.solution).refresh is Solution.refresh and not sign:
            fix += "; if it reads a cache, give the solution a `refresh` that fills it"
        return broken(fixture.part, "delta", f"reported {facts}{sign}", fix, **case)
    if trial == "deferred" and fixture.agree(afresh, priced.delta, scale):
        problem = f"made another move than the one given, after a second was priced: {facts}"
        return broken(
            fixture.part, "apply", problem, "rely on the move, not on what `delta` saw last", **case
        )
    problem = f"leaves a cache out of date, so that a later delta was {facts}"
    fix = "update every cache in `apply`, and rebuild it in the solution's `refresh`"
    return broken(fixture.part, "apply", problem, fix, **case)
