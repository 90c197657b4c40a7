"""Tabu search on each encoding's own moves, when nothing else is known of a problem."""

from collections.abc import Iterator
from typing import Any

from heurx import Budget, Instance, Preset

_RECOMMENDED = Preset("tabu search", {"search": "tabu"}, "auto", priority=-2)
_FEWEST_FULL_SCANS = 15


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding
    yield _RECOMMENDED
    yield Preset("tabu search", {"penalty": "adaptive"}, "tabu")
    yield Preset(f"tabu search on {encoding.name}", _tuning(encoding, budget), "tabu", generic_moves=True)


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield _RECOMMENDED
    yield Preset("textbook", {"search.extras": False}, "tabu")


def _tuning(encoding: Any, budget: Budget) -> dict[str, Any]:
    """A scan ends at the first move that is no worse, so only one at a local optimum takes all its samples.

    They must then be about as many as there are moves, or the walk leaves an optimum before reaching it.
    """
    size = max(1, encoding.size)
    match encoding.name:
        case "permutation" | "lists":
            moves, patience = size**2, 2 * size
        case "bits":
            moves, patience = 12 * size, 30 * size
        case "integers":
            moves, patience = 2 * size * (encoding.count - 1), 10 * size
        case "space" | "ordered-integers":
            moves, patience = 20 * size, 10 * size
        case "reals":
            return {"search.samples": 6, "attributes.tenure_scale": 0.3}
        case _:
            return {}
    return {
        "search.first_improvement": True,
        "search.samples": max(3, round(min(moves, budget.evaluations() / _FEWEST_FULL_SCANS, 10**9))),
        "search.return_after": patience,
        "search.diversification": 3,
        "search.slack": 0.5,
        "attributes.rule": "all" if encoding.name == "bits" else "any",
        "attributes.tenure_scale": 0.25 if encoding.name == "bits" else 0.4,
    }
