"""Quick scores for every exchange in the core, of which only the lowest are worth pricing.

A slot is a place in the core; the last slot is `nothing`. After `prepare` for a packing,
`score(drop, add)` ranks pairs of slots, with a huge score where `add` is closed.
"""

from typing import Protocol

import numpy as np

from heurx import Array, compiled, helper, state

from ..model.model import Model
from ..solution.guide import Guide

CLOSED = 1e37
_RECORD_BONUS = 1e18
_PULL = 0.4


class Estimates(Protocol):
    drop_scores: Array
    add_scores: Array

    def prepare(self, room: Array, needed: float) -> None: ...

    def score(self, drop: int, add: int) -> float: ...


def estimates_for(model: Model, guide: Guide, slots: Array) -> Estimates:
    profits, weights, duals = model.profits[slots], model.weights[slots], model.relaxation.duals
    if model.binding <= 1 and (model.relaxation.room > 3 * model.spreads).sum() >= len(duals) - 1:
        tightest = int(np.argmin(model.relaxation.room / model.spreads))
        scores = np.zeros((2, len(slots)))
        return _LineEstimates(guide, tightest, profits, weights[:, tightest].copy(), *scores)
    spare = model.relaxation.room / model.spreads
    unit = float(model.prices @ model.spreads)
    # A constraint on which the relaxation has room to spare should not pull the packing towards it.
    pulls = _PULL * model.prices * model.spreads / unit / (1 + (spare / 2) ** 2)
    scaled = weights / model.spreads * np.sqrt(pulls)
    return _SphereEstimates(
        (scaled @ scaled.T * 2).astype(np.float32),
        np.ascontiguousarray(scaled.T, np.float32),
        ((model.usual_credit * weights @ duals - profits) / unit).astype(np.float32),
        np.maximum(model.usual_room, spare) * model.spreads,
        2 * np.sqrt(pulls) / model.spreads,
        *np.zeros((2, len(slots)), np.float32),
    )


@compiled(unchecked=True, fastmath=True)
class _SphereEstimates:
    """Scores the profit lost plus the squared distance of the room from that which good packings leave.

    The square expands into a term for each item and one for the pair, which never changes. So a pair is
    scored in one step, however many constraints there are.
    """

    overlaps: Array
    weights: Array
    losses: Array
    aims: Array
    slopes: Array
    drop_scores: Array
    add_scores: Array

    @helper(unchecked=True, fastmath=True, inline=False)
    def prepare(self, room: Array, needed: float) -> None:
        adds, drops = self.add_scores, self.drop_scores
        for slot in range(len(adds)):
            adds[slot] = self.losses[slot]
        for constraint in range(len(self.aims)):
            slope = np.float32(self.slopes[constraint] * (self.aims[constraint] - room[constraint]))
            weights = self.weights[constraint]
            for slot in range(len(adds)):
                adds[slot] += slope * weights[slot]
        for slot in range(len(adds)):
            own = self.overlaps[slot, slot] * np.float32(0.5)
            drops[slot], adds[slot] = own - adds[slot], own + adds[slot]

    def score(self, drop: int, add: int) -> float:
        return self.drop_scores[drop] + self.add_scores[add] - self.overlaps[drop, add]  # type: ignore[no-any-return]


@compiled(unchecked=True, fastmath=True)
class _LineEstimates:
    """With one tight constraint, its share of the cost is as quick as any estimate, and so is the test
    for a new best packing, which scores lowest.
    """

    guide: Guide
    constraint: int
    profits: Array
    weights: Array
    drop_scores: Array
    add_scores: Array
    fine: float = state(0.0)
    margin: float = state(0.0)
    room: float = state(0.0)
    needed: float = state(0.0)

    def prepare(self, room: Array, needed: float) -> None:
        guide, constraint = self.guide, self.constraint
        self.fine, self.margin = guide.fines[constraint], guide.margins[constraint]
        self.room, self.needed = room[constraint], needed
        # Scores are deltas, since near 0 they are told apart best.
        credit, fined = guide.credits[constraint], self.fine * max(0.0, self.margin - self.room)
        for slot in range(len(self.profits)):
            worth = self.profits[slot] - credit * self.weights[slot]
            self.drop_scores[slot], self.add_scores[slot] = worth - fined, -worth

    def score(self, drop: int, add: int) -> float:
        room = self.room + self.weights[drop] - self.weights[add]
        beyond_best = self.profits[add] - self.profits[drop] - self.needed
        bonus = _RECORD_BONUS * beyond_best if (room >= 0) & (beyond_best > 0) else 0.0
        charge: float = self.fine * max(0.0, self.margin - room) - bonus
        return charge + self.drop_scores[drop] + self.add_scores[add]  # type: ignore[no-any-return]
