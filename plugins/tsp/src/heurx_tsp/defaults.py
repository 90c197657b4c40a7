"""What suits tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities
from .eax.defaults import ga_defaults
from .hurry import hurried_defaults, is_hurried
from .presets import for_annealing, for_tabu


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
    return defaults | hurried_defaults() if is_hurried(cities, budget) else defaults
