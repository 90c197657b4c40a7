"""What core itself registers, through the same hooks as any plugin."""

from heurx.plugins import Entry, Role, hookimpl


@hookimpl
def heurx_roles() -> list[Role]:
    return [
        Role("search", "heurx_searches", "A search, a chain such as grasp:0.2,tabu:0.8, or auto."),
        Role("construction", "heurx_constructions", "How a first solution is made."),
        Role("neighbourhood", "heurx_neighbourhoods", "The moves, or a mix such as two-opt:0.7,or-opt:0.3."),
        Role("acceptance", "heurx_acceptance_criteria", "Whether to go to a worse solution."),
        Role("cooling", "heurx_cooling_schedules", "How the temperature falls."),
        Role("tabu-memory", "heurx_tabu_memories", "What makes a move tabu."),
        Role("crossover", "heurx_crossovers", "How two parents make a child."),
        Role("penalty", "heurx_penalties", "How violated constraints are weighed against the cost."),
    ]


@hookimpl
def heurx_searches() -> list[Entry]:
    target = "heurx.local_search.hill_climbing:HillClimbing"
    return [Entry("hill-climbing", target, "Keeps only cheaper neighbours: random, first or best.")]


@hookimpl
def heurx_commands() -> list[Entry]:
    return [
        Entry("compose", "heurx.cli.compose:command", "Join a problem to a search, and run it."),
        Entry("plugins", "heurx.cli.plugins:command", "List distributions, components and failures."),
        Entry("describe", "heurx.cli.describe:command", "Say what a component does, needs and takes."),
        Entry("replay", "heurx.cli.replay:command", "Repeat a saved run, move for move."),
        Entry("check", "heurx.cli.check:command", "Test components against their contracts."),
        Entry("new-plugin", "heurx.cli.new_plugin:command", "Write an installable, tested plugin."),
    ]


@hookimpl
def heurx_penalties() -> list[Entry]:
    module = "heurx.local_search.penalty"
    return [
        Entry("feasible-first", f"{module}:FeasibleFirst", "Any violation outweighs any cost."),
        Entry("adaptive", f"{module}:AdaptivePenalty", "Weights that keep the walk near the boundary."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx.local_search.presets:default", "What suits hill climbing."),
        Entry("textbook", "heurx.local_search.presets:textbook", "The textbook form of hill climbing."),
    ]
