"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_searches() -> list[Entry]:
    return [Entry("grasp", "heurx_grasp:Grasp", "Randomised greedy construction and descent, repeated.")]


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [Entry("grasp", "heurx_grasp:GreedyRandomised", "Draws each element from the greediest few.")]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_grasp.presets:default", "What suits GRASP."),
        Entry("textbook", "heurx_grasp.presets:textbook", "The textbook form of GRASP."),
    ]
