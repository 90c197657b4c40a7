"""The options that suit each encoding's own moves, when nothing else is known of a problem."""

import math
from typing import Any

from heurx.protocols.budget import Budget

_EVALUATIONS_PER_SECOND = 200_000
_ALWAYS_SCANNED = 100


def for_permutations(size: int, budget: Budget) -> dict[str, Any]:
    draws = 20 * size if _too_many_pairs(size, budget, scans=20) else 0
    return {
        "ils.samples": draws,
        "grasp.samples": draws,
        # Of the moves of an item, only a few are ever good, however many there are.
        "sa.initial_acceptance": min(0.3, max(0.01, 2.5 / max(1, size))),
        "sa.cooling_range": max(15.0, size / 5),
        "tabu.samples": _samples(size**2 / 3, budget),
    }


def for_labels(size: int, count: int, budget: Budget) -> dict[str, Any]:
    # Samples that leave tabu search two iterations for each value.
    two_for_each = budget.evaluations(_EVALUATIONS_PER_SECOND) / (2 * max(1, size))
    return {
        "sa.initial_acceptance": max(0.01, 0.4 / count),
        "sa.cooling_range": max(30.0, size / 5),
        "tabu.samples": _samples(min(size * (count - 1) / 3, two_for_each), budget),
        "attributes.tenure_scale": 0.5,
    }


def for_reals(size: int, budget: Budget) -> dict[str, Any]:
    return {
        "perturbation": "leap",
        # Most steps have shrunk to fit one basin. It is the few leaps that the first temperature must allow.
        "sa.initial_acceptance": 0.75,
        "sa.cooling_range": 1e12,
        "tabu.samples": 6,
        "attributes.tenure_scale": 0.3,
    }


def bit_moves(search: str, size: int, budget: Budget) -> str:
    descends = search in ("ils", "grasp")
    return "flip" if descends and _too_many_pairs(size, budget, scans=5) else "flip:0.7,exchange:0.3"


def _too_many_pairs(size: int, budget: Budget, scans: int) -> bool:
    """Listing a move for every pair of values pays only if the budget has room for several scans."""
    return scans * size**2 > budget.evaluations(_EVALUATIONS_PER_SECOND) and size > _ALWAYS_SCANNED


def _samples(most: float, budget: Budget) -> int:
    """A full scan would leave tabu search few iterations."""
    evaluations = budget.evaluations(_EVALUATIONS_PER_SECOND)
    return max(3, round(min(most, math.sqrt(evaluations) / 2)))
