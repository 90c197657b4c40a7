"""What suits tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities
from .presets import for_annealing, for_tabu


def defaults_for(cities: Cities, search: str, budget: Budget) -> dict[str, Any]:
    moves = "two-opt,or-opt" if cities.symmetric else "or-opt"
    general = {"construction": "greedy-edge", "neighbourhood": moves}
    if search == "sa":
        return general | for_annealing(cities, budget)
    if search == "tabu":
        return general | for_tabu(cities, budget)
    return general
