"""Annealing and tabu search on tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities


def for_annealing(cities: Cities, budget: Budget) -> dict[str, Any]:
    return {"search.initial_acceptance": 0.03, "search.cooling_range": 10}


def for_tabu(cities: Cities, budget: Budget) -> dict[str, Any]:
    return {"tabu-memory.tenure_scale": min(1, 5 / len(cities) ** 0.5)}
