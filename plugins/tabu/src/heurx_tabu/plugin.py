"""What this distribution registers."""

from heurx.plugins import Entry, Role, hookimpl


@hookimpl
def heurx_roles() -> list[Role]:
    return [Role("diversifier", "heurx_neighbourhoods", "The moves by which tabu search jumps elsewhere.")]


@hookimpl
def heurx_searches() -> list[Entry]:
    return [Entry("tabu", "heurx_tabu:TabuSearch", "Tabu search.")]


@hookimpl
def heurx_tabu_memories() -> list[Entry]:
    return [
        Entry("attributes", "heurx_tabu:Attributes", "Forbids undoing what recent moves did."),
        Entry("solutions", "heurx_tabu:Solutions", "Forbids going back to recent solutions."),
        Entry("none", "heurx_tabu:NoMemory", "Forbids nothing."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_tabu.presets:default", "What suits tabu search."),
        Entry("textbook", "heurx_tabu.presets:textbook", "The textbook form of tabu search."),
    ]
