"""The promises of the smaller roles."""

import math

import numpy as np

from heurx.checks.bench import Bench, broken, shown, trials
from heurx.protocols.operators import Change


def constructions(bench: Bench) -> None:
    """A population's rows are reused, so one may hold any solution beforehand."""
    row = bench.constructed()
    for _ in trials(20):
        given = row.copy()
        bench.part.construct(row, bench.rng)
        bench.require_valid(row, bench.part, "construct", given=given)


def children(bench: Bench) -> None:
    part = bench.part
    rows = [_scrambled(bench, bench.constructed()) for _ in trials(6)] + [bench.constructed()]
    for _ in trials(100):
        parents = [rows[bench.rng.below(len(rows))] for _ in range(2)]
        first, second, child = parents[0].copy(), parents[1].copy(), rows[bench.rng.below(len(rows))].copy()
        part.cross(first, second, child, bench.rng)
        case = {"first": parents[0], "second": parents[1]}
        if not (np.array_equal(first, parents[0]) and np.array_equal(second, parents[1])):
            raise broken(part, "cross", "changed a parent", "write only into `child`", **case)
        bench.require_valid(child, part, "cross", **case)


def decisions(bench: Bench) -> None:
    part, rng = bench.part, bench.rng
    bench.start()
    cost = bench.solution.cost
    change = max(1.0, abs(cost)) / 10
    for delta, temperature in ((math.inf, 1.0), (change, 0.0), (0.0, 0.0), (-change, 1e-300)):
        answer = part.accept(cost, delta, temperature, rng)
        if not isinstance(answer, bool | np.bool_):
            raise broken(part, "accept", f"returned {answer!r}", "return True or False", delta=delta)
    better, worse = (sum(part.accept(cost, d, change, rng) for _ in range(200)) for d in (-change, change))
    if better < worse - 40:
        problem = f"took {better} of 200 improvements, but {worse} of 200 worsenings: the sign is wrong"
        raise broken(part, "accept", problem, "take a negative delta as an improvement", temperature=change)


def temperatures(bench: Bench) -> None:
    part = bench.part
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


def forgetting(bench: Bench) -> None:
    part, moves = bench.part, bench.scene.part("neighbourhood")
    change = Change(np.zeros(moves.width(), np.int64), np.zeros(moves.width(), np.int64))
    bench.start()
    priced = ((move, moves.delta(move)) for move in (moves.random_move(bench.rng) for _ in range(200)))
    for iteration, move in enumerate((move for move, delta in priced if delta < math.inf), 1):
        change.read(moves, move)
        if iteration == 1 and (expiry := part.expiry(change)):
            raise broken(part, "expiry", f"returned {expiry} before any move was made", "return 0", move=move)
        part.record(change, iteration, bench.rng)
        part.clear()
        undoing = Change(change.dropped, change.added)
        undoing.adds, undoing.drops = change.drops, change.adds
        if change.adds + change.drops and part.expiry(undoing) > iteration:
            raise broken(part, "clear", "left a move tabu", "forget all that `record` noted", move=move)


def _scrambled(bench: Bench, row: np.ndarray) -> np.ndarray:
    """A greedy construction gives parents that are too alike."""
    if bench.instance.encoding.name != "reals":
        bench.rng.shuffle(row)
        bench.solution.repair(row, bench.rng)
    return row
