"""What suits each search on a knapsack, by rules of size and structure."""

from collections.abc import Iterator
from typing import Any

from heurx import Budget, Preset

from .instance import KnapsackInstance
from .model.model import Model

_LUMP, _FEW_ITEMS = 0.25, 30
_SCREENS_A_SECOND, _SCREENS_PER_ITEM = (40_000, 200_000), 3
_MOST_REMEMBERED = 1_000_000
_WITHIN_CAPACITY = "exchange:0.9,refill:0.1"

_EVERY_SEARCH: dict[str, Any] = {
    "construction": "greedy",
    "neighbourhood": _WITHIN_CAPACITY,
    "attributes.forbid": "both",
}
_TABU = {"neighbourhood": "shortlist", "tabu-memory": "solutions"}

_FOR_LUMPS: dict[str, dict[str, Any]] = {
    "tabu": _TABU | {"neighbourhood": "shortlist,refill"},
    "ga": {"neighbourhood": "refill", "greedy.noise": 0.5},
}
_FOR_ONE_CONSTRAINT: dict[str, dict[str, Any]] = _FOR_LUMPS | {
    "tabu": _TABU,
    "sa": {"neighbourhood": "shortlist", "search.initial_acceptance": 0.2, "search.cooling_range": 20},
    "ils": {"neighbourhood": "shortlist", "perturbation": "shortlist"},
    "grasp": {"construction.size": 4},
}
_FOR_SEVERAL: dict[str, dict[str, Any]] = _FOR_ONE_CONSTRAINT | {
    "grasp": {"neighbourhood": "exchange", "overload": "penalise", "penalise.fine": 2, "penalise.credit": 0.5}
}
# The screen is quick, but every exchange in it counts as an evaluation.
_DRAWN: dict[str, Any] = {"neighbourhood": _WITHIN_CAPACITY, "search.samples": 300}
_UNSCREENED: dict[str, dict[str, Any]] = {
    "auto": {"search": "tabu:0.3,ga:0.7"},
    "tabu": _DRAWN,
    "sa": {"neighbourhood": _WITHIN_CAPACITY},
    "ils": _DRAWN | {"perturbation": _WITHIN_CAPACITY},
}


def default(instance: KnapsackInstance, budget: Budget) -> Iterator[Preset]:
    model = instance.model
    screen = max(1, len(model.core)) ** 2 / 4
    # Enough for the whole walk and no more, since a large memory takes time to lay out.
    visits = (
        budget.max_iterations or budget.evaluations(screen * _SCREENS_A_SECOND[model.binding > 1]) / screen
    )
    yield Preset(
        "knapsacks", _EVERY_SEARCH | {"solutions.length": int(min(max(1_000, visits), _MOST_REMEMBERED))}
    )
    name, by_kind = "one constraint", _FOR_ONE_CONSTRAINT
    if model.binding > 1:
        name, by_kind = "several constraints", _FOR_SEVERAL
    elif _has_lumps(model):
        name, by_kind = "heavy items", _FOR_LUMPS
    yield from (Preset(name, values, kind) for kind, values in by_kind.items())
    yield from (Preset(name, {"search": search}, "auto") for search in reversed(_recommendations(model)))
    if budget.max_evaluations and budget.max_evaluations < _SCREENS_PER_ITEM * len(model.core) * screen:
        yield from (Preset("few evaluations", values, kind) for kind, values in _UNSCREENED.items())


def textbook(instance: KnapsackInstance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", {"neighbourhood": "swap", "attributes.forbid": "both"})
    yield Preset("textbook", {"neighbourhood": "flip"}, "ga")


def _recommendations(model: Model) -> list[str]:
    if _has_lumps(model) and len(model.core) > _FEW_ITEMS:
        return ["ga:0.4,grasp:0.5,tabu:0.1", "ga", "sa", "tabu"]
    # The genetic algorithm repairs over all items and needs no fines, so it makes up for an ill-suited core.
    return ["tabu:0.9,ga:0.1" if model.binding > 1 else "tabu:0.5,ga:0.5", "tabu", "sa", "ga"]


def _has_lumps(model: Model) -> bool:
    """Whether items in doubt fill much of the one tight capacity, so that one must be traded for several."""
    heaviest = model.weights[model.core].max(axis=0, initial=0)
    return model.binding == 1 and bool(
        (heaviest > _LUMP * model.capacities)[model.relaxation.duals > 0].any()
    )
