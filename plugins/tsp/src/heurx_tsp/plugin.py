"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


def _for_tours(name: str, target: str, summary: str) -> Entry:
    return Entry(name, f"heurx_tsp.{target}", summary, fits="tsp")


@hookimpl
def heurx_problems() -> list[Entry]:
    return [Entry("tsp", "heurx_tsp.problem:Tsp", "The shortest tour through every city.")]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [
        _for_tours("adjacent-swap", "moves.swap:AdjacentSwap", "Swaps two consecutive cities."),
        _for_tours("swap", "moves.swap:Swap", "Swaps two cities."),
        _for_tours("two-opt", "moves.two_opt:TwoOpt", "Replaces two edges, reversing a path."),
        _for_tours("or-three-opt", "moves.or_three_opt:OrThreeOpt", "Moves a path of any length elsewhere."),
        _for_tours("or-opt", "moves.or_opt:OrOpt", "Moves a short path elsewhere."),
        _for_tours("lin-kernighan", "lin_kernighan.neighbourhood:LinKernighan", "Chains exchanges of edges."),
        _for_tours("double-bridge", "moves.double_bridge:DoubleBridge", "Reorders three paths: a kick."),
        _for_tours("long-edges", "moves.long_edges:LongEdges", "Reconnects two long edges: a kick."),
    ]


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [
        _for_tours(
            "nearest-neighbour",
            "constructions.nearest_neighbour:NearestNeighbour",
            "Goes to the nearest city.",
        ),
        _for_tours("greedy-edge", "constructions.greedy_edge:GreedyEdge", "Takes the shortest edges first."),
        _for_tours(
            "space-filling-curve", "constructions.curve:SpaceFillingCurve", "Follows Hilbert's curve."
        ),
        _for_tours("random-neighbour", "eax.founders:RandomNeighbour", "Goes to a near city, at random."),
    ]


@hookimpl
def heurx_crossovers() -> list[Entry]:
    return [_for_tours("edge-assembly", "eax.crossover:EdgeAssembly", "Swaps cycles of edges between tours.")]


@hookimpl
def heurx_plots() -> list[Entry]:
    return [_for_tours("tour", "picture:draw", "The tour on the map.")]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_tsp.presets:default", "What suits each search.", "tsp"),
        Entry("textbook", "heurx_tsp.presets:textbook", "Plain moves.", "tsp"),
    ]
