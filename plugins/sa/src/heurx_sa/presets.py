"""Annealing on each encoding's own moves, when nothing else is known of a problem."""

from collections.abc import Iterator
from typing import Any

from heurx import Budget, Instance, Preset

_RECOMMENDED = Preset("annealing", {"search": "sa"}, "auto", priority=-1)


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding
    yield _RECOMMENDED
    yield Preset("annealing", {"penalty": "adaptive"}, "sa")
    yield Preset(f"annealing on {encoding.name}", _temperatures(encoding), "sa", generic_moves=True)


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield _RECOMMENDED
    hot_start = {
        "search.descend_first": False,
        "search.initial_acceptance": 0.5,
        "search.cooling_range": 1000,
    }
    yield Preset("textbook", hot_start, "sa")


def _temperatures(encoding: Any) -> dict[str, float]:
    match encoding.name:
        case "permutation" | "lists":
            # Of the moves of an item, only a few are ever good, however many there are.
            acceptance = min(0.3, max(0.01, 2.5 / max(1, encoding.size)))
            cooling_range = max(15.0, encoding.size / 5)
        case "bits":
            acceptance, cooling_range = 0.06, max(18.0, encoding.size / 10)
        case "integers":
            acceptance = max(0.01, 0.4 / encoding.count)
            cooling_range = max(30.0, encoding.size / 5)
        case "reals":
            # Most steps have shrunk to fit one basin, so the first temperature must allow the few leaps.
            acceptance, cooling_range = 0.75, 1e12
        case "ordered-integers":
            acceptance, cooling_range = 0.5, 1e4
        case "space":
            ranges = [_temperatures(b.encoding).get("search.cooling_range", 30.0) for b in encoding.blocks]
            acceptance, cooling_range = 0.5, min(max(ranges), 1e8)
        case _:
            return {}
    return {"search.initial_acceptance": acceptance, "search.cooling_range": cooling_range}
