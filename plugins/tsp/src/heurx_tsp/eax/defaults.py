"""The genetic algorithm that suits tours."""

from typing import Any

from ..cities import Cities


def ga_defaults(cities: Cities) -> dict[str, Any]:
    defaults: dict[str, Any] = {
        "construction": "random-neighbour",
        "local-search": "lin-kernighan",
        "crossover": "edge-assembly",
        "replacement": "diverse",
    }
    # On a map, many founders from chains of one step beat a few better ones. A matrix may need deep chains.
    return defaults if cities.points is None else defaults | {"local-search.depth": 2}
