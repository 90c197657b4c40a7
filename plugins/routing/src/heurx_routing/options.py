"""The options of the routing problem."""

from heurx import component, option
from heurx.files import PlaceOptions

from .distances import Rounding


@component
class RoutingOptions(PlaceOptions):
    vehicles: int | None = option(None, "How many vehicles each depot has; by default, enough.", minimum=1)
    capacity: tuple[float, ...] | None = option(None, "What a vehicle holds: a number for each kind of load.")
    fleet: str | None = option(None, "A table with a row for each type of vehicle.")
    depots: tuple[str, ...] | None = option(None, "The ids or names of the depots, in a table of stops.")
    loads: tuple[str, ...] | None = option(None, "The columns that hold loads, in a table of stops.")
    distances: str | None = option(None, "A matrix or list of roads, for a table of stops.")
    durations: str | None = option(None, "Likewise, for travel times.")
    speed: float | None = option(
        None, "Distance for each unit of time or, if times are written as 8:30, each hour.", above=0
    )
    open: bool | None = option(None, "Vehicles do not return to their depot.")
    lateness_cost: float | None = option(
        None, "Allow late service, at this cost for each unit of time.", minimum=0
    )
    rounding: Rounding | None = option(
        None,
        "How distances are rounded. By default as their benchmarks are: to the nearest in VRPLIB files, but "
        "down to tenths with time windows and in Solomon files. Tables and matrices are not rounded.",
    )
