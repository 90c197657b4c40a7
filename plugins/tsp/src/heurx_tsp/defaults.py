"""What suits tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities
from .eax.defaults import ga_defaults
from .presets import for_annealing, for_tabu

# Seconds for each city: about twice what candidate lists and a greedy tour take.
_HURRIED = 8e-6
_FEWEST_HURRIED = 10_000


def defaults_for(cities: Cities, search: str, budget: Budget) -> dict[str, Any]:
    moves = "two-opt,or-opt" if cities.symmetric else "or-opt"
    defaults: dict[str, Any] = {"construction": "greedy-edge", "neighbourhood": moves}
    if search == "sa":
        defaults |= for_annealing(cities, budget)
    elif search == "tabu":
        defaults |= for_tabu(cities, budget)
    elif search == "ga":
        defaults |= ga_defaults(cities)
    elif search == "grasp":
        defaults |= {"neighbourhood": "lin-kernighan"}
    elif search == "ils":
        defaults |= {"neighbourhood": "lin-kernighan", "perturbation": "double-bridge", "search.strength": 1}
    return defaults | _in_a_hurry() if _is_hurried(cities, budget) else defaults


def _is_hurried(cities: Cities, budget: Budget) -> bool:
    large = cities.points is not None and len(cities) >= _FEWEST_HURRIED
    return large and budget.time_limit is not None and budget.time_limit < _HURRIED * len(cities)


def _in_a_hurry() -> dict[str, Any]:
    """Good candidate lists would take up the time, so everything comes from the curve."""
    on_the_curve = ("lin-kernighan", "two-opt", "or-opt", "swap")
    settings: dict[str, Any] = {f"{name}.nearness": "curve" for name in on_the_curve}
    return settings | {"construction": "space-filling-curve", "double-bridge.walk_share": 0}
