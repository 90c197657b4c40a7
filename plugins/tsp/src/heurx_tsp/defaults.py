"""What suits tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities


def defaults_for(cities: Cities, search: str, budget: Budget) -> dict[str, Any]:
    moves = "two-opt,or-opt" if cities.symmetric else "or-opt"
    general = {"construction": "greedy-edge", "neighbourhood": moves}
    if search == "sa":
        return general | {"search.initial_acceptance": 0.03, "search.cooling_range": 10}
    if search == "tabu":
        return general | {"tabu-memory.tenure_scale": min(1, 5 / len(cities) ** 0.5)}
    return general
