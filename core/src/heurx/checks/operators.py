"""The promises of the smaller roles."""

import math

import numpy as np

from heurx.checks.fixture import BOUNDED, Fixture, broken, shown, trials
from heurx.protocols.operators import Change


def constructions(fixture: Fixture) -> None:
    """A population's rows are reused, so one may hold any solution beforehand."""
    row = fixture.constructed()
    for _ in trials(20):
        given = row.copy()
        fixture.part.construct(row, fixture.rng)
        fixture.require_valid(row, fixture.part, "construct", given=given)


def children(fixture: Fixture) -> None:
    part = fixture.part
    rows = [_scrambled(fixture, fixture.constructed()) for _ in trials(6)] + [fixture.constructed()]
    for _ in trials(100):
        parents = [rows[fixture.rng.below(len(rows))] for _ in range(2)]
        first, second, child = parents[0].copy(), parents[1].copy(), rows[fixture.rng.below(len(rows))].copy()
        part.cross(first, second, child, fixture.rng)
        case = {"first": parents[0], "second": parents[1]}
        if not (np.array_equal(first, parents[0]) and np.array_equal(second, parents[1])):
            raise broken(part, "cross", "changed a parent", "write only into `child`", **case)
        fixture.require_valid(child, part, "cross", **case)


def decisions(fixture: Fixture) -> None:
    part, rng = fixture.part, fixture.rng
    fixture.start()
    cost = fixture.solution.cost
    change = max(1.0, abs(cost)) / 10
    for delta, temperature in ((math.inf, 1.0), (change, 0.0), (0.0, 0.0), (-change, 1e-300)):
        answer = part.accept(cost, delta, temperature, rng)
        if not isinstance(answer, bool | np.bool_):
            raise broken(part, "accept", f"returned {answer!r}", "return True or False", delta=delta)
    better, worse = (sum(part.accept(cost, d, change, rng) for _ in range(200)) for d in (-change, change))
    if better < worse - 40:
        problem = f"took {better} of 200 improvements, but {worse} of 200 worsenings: the sign is wrong"
        raise broken(part, "accept", problem, "take a negative delta as an improvement", temperature=change)


def temperatures(fixture: Fixture) -> None:
    part = fixture.part
    for initial, final in ((10.0, 0.1), (1e6, 1e-6), (2e-3, 1e-3)):
        case = {"initial": initial, "final": final}
        if not (levels := part.levels(initial, final)) >= 0:
            fix = "return the number of coolings, or 0 for many small ones"
            raise broken(part, "levels", f"returned {shown(levels)}", fix, **case)
        found = {share: part.temperature(initial, final, share) for share in (0.0, 0.3, 0.7, 1.0, 1.5)}
        for share, temperature in found.items():
            expected = {0.0: initial, 1.0: final}.get(share, temperature)
            if not (0 <= temperature < math.inf and math.isclose(temperature, expected, rel_tol=1e-3)):
                fix = "go from `initial` at a share of 0 to `final` at 1, and never below 0"
                raise broken(part, "temperature", f"returned {shown(temperature)}", fix, **case, share=share)


def forgetting(fixture: Fixture) -> None:
    part, moves = fixture.part, fixture.scene.part("neighbourhood")
    change = Change(np.zeros(moves.width(), np.int64), np.zeros(moves.width(), np.int64))
    fixture.start()
    priced = ((move, moves.delta(move)) for move in (moves.random_move(fixture.rng) for _ in range(200)))
    for iteration, move in enumerate((move for move, delta in priced if delta < math.inf), 1):
        change.read(moves, move)
        if iteration == 1 and (expiry := part.expiry(change)):
            raise broken(part, "expiry", f"returned {expiry} before any move was made", "return 0", move=move)
        part.record(change, iteration, fixture.rng)
        part.clear()
        undoing = Change(change.dropped, change.added)
        undoing.adds, undoing.drops = change.drops, change.adds
        if change.adds + change.drops and part.expiry(undoing) > iteration:
            raise broken(part, "clear", "left a move tabu", "forget all that `record` noted", move=move)


def _scrambled(fixture: Fixture, row: np.ndarray) -> np.ndarray:
    """A greedy construction gives parents that are too alike."""
    if fixture.instance.encoding.name not in BOUNDED:
        fixture.rng.shuffle(row)
        fixture.solution.repair(row, fixture.rng)
    return row
