"""Annealing and tabu search on tours, by size, structure and budget."""

from typing import Any

from heurx import Budget

from .cities import Cities

_NOMINAL_RATE = 2.5e7


def for_annealing(cities: Cities, budget: Budget) -> dict[str, Any]:
    """Clusters stay in the greedy tour's order unless the heat reaches the scale of the gaps between them."""
    heat = _affordable(cities, budget, 20_000)
    return {
        "neighbourhood": "two-opt,or-opt,or-three-opt" if cities.symmetric else "or-opt,or-three-opt",
        "search.initial_scale": 0.14 * heat**0.6,
        "search.final_acceptance": 0.002 * heat**0.3,
    }


def for_tabu(cities: Cities, budget: Budget) -> dict[str, Any]:
    """2-opt alone makes five times the iterations of its mix with Or-opt, and that is worth more."""
    return {
        "neighbourhood": "two-opt" if cities.symmetric else "or-three-opt",
        # Moves between near cities seldom change the order of clusters.
        "diversifier": "long-edges" if cities.symmetric else "none",
        "or-three-opt.candidates": 5,
        "search.window": 40,
        "search.return_after": 40,
        "search.diversification": 15,
        "search.frequency_penalty": 0.001,
        "search.slack": 10 * _affordable(cities, budget, 30_000) ** 2,
        # The search sees a window, not the map, so 5 to 15 iterations do at any size.
        "tabu-memory.tenure_scale": min(1, 5 / len(cities) ** 0.5),
    }


def _affordable(cities: Cities, budget: Budget, evaluations_per_city: float) -> float:
    """The share, at most 1, of this effort that the budget allows: disorder takes time to repair."""
    return min(1.0, budget.evaluations(_NOMINAL_RATE) / (evaluations_per_city * len(cities)))
