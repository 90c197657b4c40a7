"""What this distribution registers."""

from types import ModuleType

from heurx.plugins import Entry, Role, hookimpl
from heurx_lns import hookspecs


@hookimpl
def heurx_hookspecs() -> list[ModuleType]:
    return [hookspecs]


@hookimpl
def heurx_roles() -> list[Role]:
    return [
        Role("destroy", "heurx_destroy_operators", "How elements are taken out, or a mix.", mixes=True),
        Role("repair", "heurx_repair_operators", "How they are put back, or a mix.", mixes=True),
    ]


@hookimpl
def heurx_searches() -> list[Entry]:
    return [Entry("lns", "heurx_lns:LargeNeighbourhoodSearch", "Adaptive large neighbourhood search.")]


@hookimpl
def heurx_destroy_operators() -> list[Entry]:
    return [
        Entry("random", "heurx_lns:RandomRemoval", "Removes any elements."),
        Entry("related", "heurx_lns:RelatedRemoval", "Removes elements that are close to one another."),
        Entry("string", "heurx_lns:StringRemoval", "Removes a stretch from each of some nearby lists."),
        Entry("tails", "heurx_lns:TailsRemoval", "Two lists exchange tails, and strings are removed."),
    ]


@hookimpl
def heurx_repair_operators() -> list[Entry]:
    return [
        Entry("greedy", "heurx_lns:GreedyInsertion", "Puts each element in turn in its cheapest place."),
        Entry("regret", "heurx_lns:RegretInsertion", "Starts with the element that has the most to lose."),
    ]


@hookimpl
def heurx_acceptance_criteria() -> list[Entry]:
    return [Entry("exponential", "heurx_lns:Exponential", "Accepts a worsening of up to -T ln(u).")]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("textbook", "heurx_lns.presets:textbook", "Large neighbourhood search, with no adaptation.")
    ]
