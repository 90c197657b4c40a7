"""The components that models bring."""

from heurx.plugins import Entry, hookimpl

_SEARCH, _LISTS = "heurx_model.search", "heurx_model.lists"


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [
        Entry("random", f"{_SEARCH}.rows:RandomDecisions", "Each decision at random.", "decisions"),
        Entry(
            "insertion",
            f"{_LISTS}.construction:CheapestInsertion",
            "Each item in its cheapest place.",
            "lists",
        ),
    ]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    summary = "Moves that suit the decisions' shapes, with generated deltas."
    return [
        Entry("derived", f"{_SEARCH}.neighbourhood:Derived", summary, "model"),
        Entry(
            "close-items",
            f"{_LISTS}.moves:ListMoves",
            "Relocate, swap, 2-opt and 2-opt* in a model.",
            "lists",
        ),
    ]


@hookimpl
def heurx_penalties() -> list[Entry]:
    return [Entry("trials", f"{_LISTS}.prices:TrialPenalty", "Weights of rules for lns on a model.", "lists")]


@hookimpl
def heurx_acceptance_criteria() -> list[Entry]:
    summary = "Metropolis, with the threshold drawn first so that pricing can stop early."
    return [Entry("early-metropolis", f"{_SEARCH}.annealing:EarlyMetropolis", summary, "model")]


@hookimpl
def heurx_cooling_schedules() -> list[Entry]:
    summary = "Geometric, between temperatures measured during the run."
    return [Entry("measured", f"{_SEARCH}.annealing:Measured", summary, "model")]


@hookimpl
def heurx_crossovers() -> list[Entry]:
    summary = "Uniform on labels and order crossover on orders, decision by decision."
    return [Entry("by-decision", f"{_SEARCH}.rows:ByDecision", summary, "decisions")]
