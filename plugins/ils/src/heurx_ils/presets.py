"""Iterated local search on each encoding's own moves, when nothing else is known of a problem."""

from collections.abc import Iterator

from heurx import Budget, Instance, Preset, descent_defaults

_NAME = "iterated local search"


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding
    yield Preset(_NAME, {"search": "ils"}, "auto", priority=-3)
    yield Preset(f"descent on {encoding.name}", descent_defaults(encoding, budget), "ils", generic_moves=True)
    if encoding.name == "space":
        yield Preset(f"{_NAME} on a space", {"perturbation": "leap"}, "ils", generic_moves=True)
    if encoding.name == "reals":
        yield Preset(f"{_NAME} on reals", {"search": "sa:0.5,ils:0.5"}, "auto", generic_moves=True)
        yield Preset(f"{_NAME} on reals", {"perturbation": "leap"}, "ils", generic_moves=True)


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", {"acceptance": "not-worse", "search.strength": 3}, "ils")
