"""Tabu search on each encoding's own moves, when nothing else is known of a problem."""

import math
from collections.abc import Iterator
from typing import Any

from heurx import Budget, Instance, Preset

_RECOMMENDED = Preset("tabu search", {"search": "tabu"}, "auto", priority=-2)


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding
    yield _RECOMMENDED
    yield Preset("tabu search", {"penalty": "adaptive"}, "tabu")
    yield Preset(f"tabu search on {encoding.name}", _tuning(encoding, budget), "tabu", generic_moves=True)


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield _RECOMMENDED
    yield Preset("textbook", {"search.extras": False}, "tabu")


def _tuning(encoding: Any, budget: Budget) -> dict[str, float]:
    size, evaluations = encoding.size, budget.evaluations()

    def samples(most: float) -> int:
        """A full scan would leave tabu search few iterations."""
        return max(3, round(min(most, math.sqrt(evaluations) / 2)))

    match encoding.name:
        case "permutation" | "lists":
            return {"search.samples": samples(size**2 / 3)}
        case "bits" | "integers":
            moves, two_iterations_each = (
                size * (getattr(encoding, "count", 2) - 1),
                evaluations / 2 / max(1, size),
            )
            return {
                "search.samples": samples(min(moves / 3, two_iterations_each)),
                "attributes.tenure_scale": 0.5,
            }
        case "space":
            return {"search.samples": samples(2 * size), "attributes.tenure_scale": 0.3}
        case "reals":
            return {"search.samples": 6, "attributes.tenure_scale": 0.3}
    return {}
