"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_problems() -> list[Entry]:
    return [Entry("routing", "heurx_routing:Routing", "The cheapest routes for a fleet of vehicles.")]


@hookimpl
def heurx_plots() -> list[Entry]:
    return [Entry("routes", "heurx_routing.picture:draw", "The routes on the map.", fits="routing")]
