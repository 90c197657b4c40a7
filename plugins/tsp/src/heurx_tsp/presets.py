"""What suits each search on tours, by size, structure and budget."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from heurx import Budget, Preset

from .cities import Cities

if TYPE_CHECKING:
    from .problem import TspInstance

_EVALUATIONS_A_SECOND, _SECONDS_FOR_CHAINS = 2.5e7, 4
# Seconds for each city, on a nominal core.
_CANDIDATES_AND_GREEDY_TOUR = 3.5e-6
_FIRST_DESCENT = 2.5e-5
_EVOLUTION_AT_10_000 = 5e-5
_FEWEST_TO_EVOLVE, _FEWEST_FOR_THE_CURVE = 10, 10_000
_POLISH = 0.1

_SHORT_BUDGET = {
    "construction": "space-filling-curve",
    "on-candidates.nearness": "curve",
    "double-bridge.walk_share": 0,
}


def default(instance: "TspInstance", budget: Budget) -> Iterator[Preset]:
    cities = instance.cities
    moves = "two-opt,or-opt" if cities.symmetric else "or-opt"
    kicks = {"neighbourhood": "lin-kernighan", "perturbation": "double-bridge", "search.strength": 1}
    yield Preset("tours", {"construction": "greedy-edge", "neighbourhood": moves})
    yield Preset("annealing on tours", _annealing(cities, budget), "sa")
    yield Preset("iterated tabu search on tours", _tabu(cities, budget), "tabu")
    yield Preset("edge assembly", _edge_assembly(cities), "ga")
    yield Preset("Lin-Kernighan", {"neighbourhood": "lin-kernighan"}, "grasp")
    yield Preset("chained Lin-Kernighan", kicks, "ils")
    if has_no_time_for_candidates(cities, budget):
        yield Preset("short budget", _SHORT_BUDGET)
    for search in reversed(_recommendations(cities, budget)):
        yield Preset("tours", {"search": search}, "auto")


def textbook(instance: "TspInstance", budget: Budget) -> Iterator[Preset]:
    moves = "two-opt" if instance.cities.symmetric else "or-opt"
    kicks = {"perturbation": "double-bridge", "search.strength": 1}
    anywhere = {"double-bridge.walk_share": 0, "double-bridge.span": max(1, len(instance.cities))}
    yield Preset("textbook", {"neighbourhood": moves, "on-candidates.nearness": "all", **anywhere})
    yield Preset("textbook", kicks, "ils")


def _annealing(cities: Cities, budget: Budget) -> dict[str, Any]:
    """Clusters stay in the greedy tour's order unless the heat reaches the scale of the gaps between them."""
    heat = _affordable(cities, budget, 20_000)
    moves = "two-opt,or-opt,or-three-opt" if cities.symmetric else "or-opt,or-three-opt"
    return {
        "neighbourhood": "or-three-opt:0.9,lin-kernighan:0.1" if _chains_pay(budget) else moves,
        "search.initial_scale": 0.14 * heat**0.6,
        "search.final_acceptance": 0.002 * heat**0.3,
    }


def _tabu(cities: Cities, budget: Budget) -> dict[str, Any]:
    """2-opt alone makes five times the iterations of its mix with Or-opt, and that is worth more."""
    short_walks = {
        "search.frequency_penalty": 0,
        "search.slack": 0.3,
        # The search sees a window, not the map, so 3 to 9 iterations do at any size.
        "tabu-memory.tenure_scale": min(1, 3 / len(cities) ** 0.5),
    }
    if _chains_pay(budget):
        return short_walks | {
            "neighbourhood": "lin-kernighan",
            "diversifier": "double-bridge",
            "search.return_after": 3,
            "search.window": 700,
            "search.jump_share": 1,
            "search.jump_length": 1,
        }
    return short_walks | {
        "neighbourhood": "two-opt" if cities.symmetric else "or-three-opt",
        # Moves between near cities seldom change the order of clusters.
        "diversifier": "long-edges" if cities.symmetric else "none",
        "or-three-opt.candidates": 5,
        "search.window": 60,
        "search.return_after": 10,
        "search.jump_share": 0.35,
        "search.diversification": 15,
    }


def _chains_pay(budget: Budget) -> bool:
    """Lin-Kernighan chains give shorter tours, but a short run would wait longer for them to compile."""
    return budget.evaluations(_EVALUATIONS_A_SECOND) >= _SECONDS_FOR_CHAINS * _EVALUATIONS_A_SECOND


def _edge_assembly(cities: Cities) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "construction": "random-neighbour",
        "local-search": "lin-kernighan",
        "crossover": "edge-assembly",
        "replacement": "diverse",
    }
    # On a map, many members from chains of one step beat a few better ones. A matrix may need deep chains.
    return parts if cities.points is None else parts | {"local-search.depth": 2}


def _recommendations(cities: Cities, budget: Budget) -> list[str]:
    """Edge assembly wins wherever a population has time to converge, and iterated local search elsewhere."""
    n, seconds = len(cities), budget.evaluations(_EVALUATIONS_A_SECOND) / _EVALUATIONS_A_SECOND
    if n < _FEWEST_TO_EVOLVE or seconds < _EVOLUTION_AT_10_000 * n * max(1.0, n / 10_000) ** 0.4:
        return ["ils", "tabu", "sa", "ga"]
    if budget.time_limit is None and budget.max_evaluations is None:
        # There is nothing to share out, so a chain's first search might never end.
        return ["ga", "ils", "tabu", "sa"]
    # The first search gives a good tour early, and the last mends what the population had in common.
    first = round(min(0.1, max(0.01, _FIRST_DESCENT * n / seconds)), 2) if cities.symmetric else 0.3
    return [f"ils:{first:g},ga:{1 - first - _POLISH:g},ils:{_POLISH:g}", "ga", "ils", "tabu", "sa"]


def _affordable(cities: Cities, budget: Budget, evaluations_per_city: float) -> float:
    """The share, at most 1, of this effort that the budget allows: disorder takes time to repair."""
    return min(1.0, budget.evaluations(_EVALUATIONS_A_SECOND) / (evaluations_per_city * len(cities)))


def has_no_time_for_candidates(cities: Cities, budget: Budget) -> bool:
    """Whether good candidate lists would use up half of the time, so that all must come from the curve."""
    large = cities.points is not None and len(cities) >= _FEWEST_FOR_THE_CURVE
    return large and (budget.time_limit or float("inf")) < 2 * _CANDIDATES_AND_GREEDY_TOUR * len(cities)
