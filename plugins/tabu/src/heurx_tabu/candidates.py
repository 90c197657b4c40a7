"""Candidate moves, and their order."""

import math
from typing import NamedTuple

from heurx import Move, Neighbourhood, Rng, helper


class Candidate(NamedTuple):
    """A priced move. An admissible one has `expiry` 0, and beats any that is tabu; then `score` decides."""

    expiry: int
    score: float
    delta: float
    move: Move


@helper
def beats(one: Candidate, other: Candidate) -> bool:
    return one.expiry < other.expiry or (one.expiry == other.expiry and one.score < other.score)


@helper
def no_candidate(neighbourhood: Neighbourhood, rng: Rng) -> Candidate:
    """What any move beats. It holds a move only to have the type of the others."""
    return Candidate(1 << 62, math.inf, math.inf, neighbourhood.random_move(rng))
