"""What this distribution registers."""

from types import ModuleType

from heurx.plugins import Entry, Role, hookimpl

from . import hookspecs


def _own(name: str, target: str, summary: str) -> Entry:
    return Entry(name, f"heurx_knapsack.{target}", summary, fits="knapsack")


@hookimpl
def heurx_problems() -> list[Entry]:
    return [Entry("knapsack", "heurx_knapsack.problem:Knapsack", "0-1 and multidimensional knapsack.")]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [
        _own("flip", "neighbourhoods.flip:Flip", "Packs or unpacks one item."),
        _own("swap", "neighbourhoods.exchange:Swap", "One item out and one in, among all items."),
        _own("exchange", "neighbourhoods.exchange:Exchange", "One item out and one in, near the break."),
        _own("refill", "neighbourhoods.refill:Refill", "A flip, then a greedy repair."),
        _own("shortlist", "neighbourhoods.shortlist:Shortlist", "The most promising exchanges, for tabu."),
    ]


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [
        _own("greedy", "constructions.greedy:Greedy", "Packs by profit per unit of priced weight."),
        _own("random", "constructions.random:RandomPacking", "Packs what fits, in a random order."),
    ]


@hookimpl
def heurx_roles() -> list[Role]:
    return [Role("overload", "heurx_knapsack_overloads", "Whether moves may overload a knapsack.")]


@hookimpl
def heurx_hookspecs() -> list[ModuleType]:
    return [hookspecs]


@hookimpl
def heurx_knapsack_overloads() -> list[Entry]:
    return [
        _own("forbid", "solution.overload:Forbid", "Moves keep within the capacities."),
        _own("penalise", "solution.overload:Penalise", "Moves may exceed a capacity, for a fine."),
    ]


@hookimpl
def heurx_plots() -> list[Entry]:
    return [
        _own("packing", "plot:draw_packing", "The items by weight and profit, with the packed ones marked.")
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_knapsack.presets:default", "What suits each search.", "knapsack"),
        Entry(
            "textbook",
            "heurx_knapsack.presets:textbook",
            "Plain moves.",
            "knapsack",
        ),
    ]
