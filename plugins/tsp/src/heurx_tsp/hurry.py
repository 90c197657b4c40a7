"""Keeps the time limit where good candidate lists would use it up, by taking all from the curve."""

from typing import Any

from heurx import Budget

from .cities import Cities

# Seconds for each city: about twice what candidate lists and a greedy tour take.
_HURRIED = 7e-6
_FEWEST_HURRIED = 10_000
_ON_CANDIDATES = (
    "lin-kernighan",
    "two-opt",
    "or-opt",
    "or-three-opt",
    "swap",
    "edge-assembly",
    "random-neighbour",
)


def is_hurried(cities: Cities, budget: Budget) -> bool:
    large = cities.points is not None and len(cities) >= _FEWEST_HURRIED
    return large and budget.time_limit is not None and budget.time_limit < _HURRIED * len(cities)


def hurried_defaults() -> dict[str, Any]:
    settings: dict[str, Any] = {f"{name}.nearness": "curve" for name in _ON_CANDIDATES}
    return settings | {"construction": "space-filling-curve", "double-bridge.walk_share": 0}
