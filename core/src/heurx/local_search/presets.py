"""The presets of hill climbing, and the plain moves of the encodings."""

from collections.abc import Iterator

from heurx.protocols.budget import Budget
from heurx.protocols.preset import AUTO, Preset
from heurx.protocols.problem import Instance

_LAST_RESORT = Preset("hill-climbing", {"search": "hill-climbing"}, AUTO, priority=-100)
_PLAIN_MOVES = {"permutation": "swap", "bits": "flip", "reals": "leap"}


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield _LAST_RESORT
    yield Preset("hill-climbing", {"penalty": "adaptive"}, "hill-climbing")


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    yield _LAST_RESORT
    yield Preset("textbook", {"neighbourhood": _PLAIN_MOVES.get(instance.encoding.name)}, generic_moves=True)
