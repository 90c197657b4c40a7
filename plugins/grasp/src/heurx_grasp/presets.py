"""GRASP on each encoding's own moves, when nothing else is known of a problem."""

from collections.abc import Iterator

from heurx import Budget, Instance, Preset, descent_defaults


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    encoding = instance.encoding
    yield Preset(
        f"descent on {encoding.name}", descent_defaults(encoding, budget), "grasp", generic_moves=True
    )


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", {"construction.size": 3}, "grasp")
