"""The genetic algorithm that suits tours."""

from typing import Any

from ..cities import Cities


def ga_defaults(cities: Cities) -> dict[str, Any]:
    return {
        "construction": "random-neighbour",
        "local-search": "lin-kernighan",
        "local-search.depth": 2,
        "crossover": "edge-assembly",
        "replacement": "diverse",
    }
