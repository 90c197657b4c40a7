"""What suits each search on a knapsack, by rules of size and structure."""

from typing import Any

from heurx import Budget

from .model.model import Model


def recommendations(model: Model) -> list[str]:
    return ["tabu", "ga", "sa"]


def for_search(search: str, model: Model, budget: Budget) -> dict[str, Any]:
    usual: dict[str, Any] = {"construction": "greedy", "neighbourhood": "exchange:0.9,refill:0.1"}
    if search == "tabu":
        return usual | {
            "neighbourhood": "shortlist",
            "tabu-memory": "solutions",
            "solutions.length": 1_000_000,
            "attributes.forbid": "both",
            "search.aspiration": False,
        }
    if search == "ga":
        return usual | {"greedy.noise": 0.2, "crossover": "uniform", "neighbourhood": "refill"}
    return usual
