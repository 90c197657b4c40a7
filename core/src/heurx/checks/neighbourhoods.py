"""The promises that a neighbourhood makes about its moves, apart from their prices."""

import math
from collections import defaultdict
from numbers import Integral

import numpy as np

from heurx.checks.fixture import Fixture, Inapplicable, broken, trials
from heurx.checks.walks import make, priced_moves
from heurx.protocols.neighbourhood import EVERY_SITE, Move

_MOST_LISTED = 1500
# A move that is drawn a fifth as often as the others is then missed once in a million checks.
_DRAWS_PER_MOVE = 70


def attributes(fixture: Fixture) -> None:
    part = fixture.part
    limits = {"touched": part.sites() or None, "added": part.attributes(), "dropped": part.attributes()}
    offered = {method: limit or math.inf for method, limit in limits.items() if part.offers(method)}
    if not offered:
        raise Inapplicable("it has none")
    for priced in priced_moves(fixture, 100):
        for method, limit in offered.items():
            out = np.full(part.width(), -1, np.int64)
            count = getattr(part, method)(priced.move, out)
            if method == "touched" and count == EVERY_SITE:
                continue
            if count is None or not 0 <= count <= len(out) or not all(0 <= n < limit for n in out[:count]):
                problem = f"returned {count} and wrote {out[: count or 0].tolist()}"
                fix = f"write numbers from 0 to below {limit}, and return how many"
                raise broken(part, method, problem, fix, solution=priced.row, move=priced.move)
        make(fixture, priced)


def mutation(fixture: Fixture) -> None:
    if not fixture.part.offers("mutate"):
        raise Inapplicable("it has none")
    fixture.start()
    current, row = fixture.row(), fixture.constructed()
    for _ in trials(50):
        given = row.copy()
        fixture.part.mutate(row, fixture.rng)
        fixture.require_valid(row, fixture.part, "mutate", given=given)
        if not np.array_equal(fixture.row(), current):
            raise broken(fixture.part, "mutate", "changed the run's solution", "change only the row given")


def coverage(fixture: Fixture) -> None:
    """Annealing draws moves and tabu search lists them; both must search the same neighbourhood."""
    part = fixture.part
    if not part.offers("move_at"):
        raise Inapplicable("it lists none")
    if not part.offers("random_move"):
        return
    fixture.start()
    if sum(part.moves_at(site) for site in range(part.sites())) > _MOST_LISTED:
        raise Inapplicable(f"over {_MOST_LISTED:,} moves are listed; give a smaller instance")
    listed = [part.move_at(site, i) for site in range(part.sites()) for i in range(part.moves_at(site))]
    missed, drawn = {_whole_part(move): move for move in listed if part.delta(move) < math.inf}, set()
    for _ in range(_DRAWS_PER_MOVE * len(listed)):
        drawn.add(move := part.random_move(fixture.rng))
        missed.pop(_whole_part(move), None)
        if not missed:
            return
    # One move can have two spellings, such as (a, b) and (b, a).
    effects = defaultdict(set)
    for move in drawn:
        effects[_rounded_delta(fixture, move)].add(move)
    row, known = fixture.row(), set(listed)
    for move in missed.values():
        alike = effects[_rounded_delta(fixture, move)]
        if not (
            alike - known or _result(fixture, row, move) in (_result(fixture, row, other) for other in alike)
        ):
            problem = f"never drew, in {_DRAWS_PER_MOVE * len(listed):,} draws, a move that `move_at` lists"
            fix = "draw from all the moves; `rng.below(n)` gives 0 to n - 1"
            raise broken(part, "random_move", problem, fix, solution=row, move=move)


def _whole_part(move: Move) -> tuple[int, ...]:
    """A real number that is listed will never be drawn, so only a move's integers are compared."""
    return tuple(int(n) for n in (move if isinstance(move, tuple) else [move]) if isinstance(n, Integral))


def _rounded_delta(fixture: Fixture, move: Move) -> str:
    return f"{round(float(fixture.part.delta(move)), 9) + 0.0:.6g}"


def _result(fixture: Fixture, row: np.ndarray, move: Move) -> bytes:
    fixture.part.delta(move)
    fixture.part.apply(move)
    result = fixture.row()
    fixture.start(row)
    return result.tobytes()
