"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_problems() -> list[Entry]:
    return [Entry("qap", "heurx_qap.problem:Qap", "Quadratic assignment of facilities to locations.")]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [
        Entry("swap", "heurx_qap.swap:Swap", "Two facilities trade locations.", fits="qap"),
        Entry("relocate", "heurx_qap.relocate:Relocate", "Moves one city next to a near one.", fits="tsp"),
    ]
