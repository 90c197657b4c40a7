"""The genetic algorithm on each encoding, when nothing else is known of a problem."""

from collections.abc import Iterator

from heurx import Budget, Encoding, Instance, Preset

_CROSSOVERS = {
    "permutation": "partially-mapped",
    "lists": "order",
    "bits": "uniform",
    "integers": "uniform",
    "reals": "blend",
    "ordered-integers": "uniform",
    "space": "members",
}
_TEXTBOOK = {
    "crossover": "one-point",
    "selection": "roulette",
    "replacement": "generational",
    "search.population": 20,
    "search.crossover_probability": 0.7,
    "search.mutation_probability": 0.1,
}


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding.name
    yield Preset("genetic algorithm", {"search": "ga"}, "auto", priority=-4)
    yield Preset(f"crossover on {encoding}", {"crossover": _CROSSOVERS.get(encoding)})


def usual_crossover(encoding: Encoding, budget: Budget) -> str:
    return _CROSSOVERS.get(encoding.name) or str(encoding.defaults("ga", budget).get("crossover", "uniform"))


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", _TEXTBOOK, "ga")
