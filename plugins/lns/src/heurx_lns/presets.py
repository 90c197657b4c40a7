"""The textbook form of large neighbourhood search (Shaw 1998)."""

from collections.abc import Iterator

from heurx import Budget, Instance, Preset

_TEXTBOOK = {
    "destroy": "related",
    "repair": "greedy",
    "greedy.blink": 0.0,
    "search.temperature": 0.0,
    "search.reaction": 0.0,
    "search.rebuild": False,
}


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", _TEXTBOOK, "lns")
