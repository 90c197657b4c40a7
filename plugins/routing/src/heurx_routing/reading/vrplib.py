"""Files in VRPLIB format, with the usual extensions for windows, prizes, depots and mixed fleets."""

import re

import attrs
import numpy as np

from heurx import Array, InputError
from heurx.errors import suggest

from ..data import MOST_PLACES, MOST_VEHICLES, Fleet, RoutingData, fleet_of, require_at_most
from ..distances import Distances, Rounding
from .lines import require_windows_in_order
from .sections import Sections

VRPLIB_MARK = re.compile(
    r"^[ \t]*(DIMENSION[ \t]*:|EDGE_WEIGHT_(TYPE|SECTION)|NODE_COORD_SECTION)", re.I | re.M
)
_OF_VEHICLES = {
    "fixed_cost": "VEHICLES_FIXED_COST",
    "distance_cost": "VEHICLES_UNIT_DISTANCE_COST",
    "max_distance": "VEHICLES_MAX_DISTANCE",
    "max_duration": "VEHICLES_MAX_DURATION",
}
_KEYWORDS = (
    *("NAME", "COMMENT", "TYPE", "DIMENSION", "VEHICLES", "CAPACITY", "DISTANCE", "SERVICE_TIME"),
    *(
        "EDGE_WEIGHT_TYPE",
        "EDGE_WEIGHT_FORMAT",
        "NODE_COORD_TYPE",
        "DISPLAY_DATA_TYPE",
        *_OF_VEHICLES.values(),
    ),
)
_SECTIONS = (
    *("NODE_COORD", "DISPLAY_DATA", "EDGE_WEIGHT", "DEPOT", "DEMAND", "LINEHAUL", "BACKHAUL", "TIME_WINDOW"),
    *(
        "SERVICE_TIME",
        "PRIZE",
        "CAPACITY",
        "VEHICLES_DEPOT",
        "VEHICLES_ALLOWED_CLIENTS",
        *_OF_VEHICLES.values(),
    ),
)
_ROUNDINGS: dict[str, Rounding] = {
    "EUC_2D": "nearest",
    "EUC_3D": "nearest",
    "CEIL_2D": "up",
    "EXACT_2D": "exact",
}
# The triangle that each format lists row by row, and its distance from the diagonal.
_TRIANGLES = {
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), (np.tril_indices, -1)),
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), (np.triu_indices, 1)),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), (np.tril_indices, 0)),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), (np.triu_indices, 0)),
}


def parse_vrplib(text: str, source: str, name: str) -> RoutingData:
    file = Sections(text, source, _KEYWORDS, _SECTIONS)
    if "DIMENSION" not in file.keywords:
        raise InputError(f"{source} has no DIMENSION", "give the number of places, depots included")
    if file.word("TYPE") == "VRPB":
        raise file.keywords["TYPE"].error(
            "pickups that must follow all deliveries are not supported", "write VRPSPD to let them mix"
        )
    places = file.keywords["DIMENSION"].as_count()
    require_at_most(places, MOST_PLACES, "places")
    demand = file.table("LINEHAUL" if "LINEHAUL" in file.sections else "DEMAND", places)
    if demand is None and "CAPACITY" in file.keywords | file.sections:
        raise InputError(f"{source} has a capacity but no DEMAND_SECTION", "check that the file is complete")
    demand = np.zeros((places, 1)) if demand is None else demand
    windows, prize = file.table("TIME_WINDOW", places, 2), file.for_each("PRIZE", places)
    if windows is not None:
        require_windows_in_order(windows[:, 0], windows[:, 1], file.in_order("TIME_WINDOW", places))
    elif file.word("TYPE").endswith("TW"):
        raise InputError(
            f"{source} is of the type {file.word('TYPE')} but has no TIME_WINDOW_SECTION",
            "check that the file is complete",
        )
    depots, pickup = _depots(file, places), file.for_each("BACKHAUL", places)
    if pickup is not None and demand.shape[1] > 1:
        raise InputError(f"{source} has pickups and several kinds of load", "give one kind")
    return RoutingData(
        name=name,
        ids=np.arange(1, places + 1),
        distances=_distances(file, places, windows is not None),
        depots=depots,
        fleet=_fleet(file, places, depots, demand),
        demand=demand,
        loads=[f"demand {kind + 1}" for kind in range(demand.shape[1])]
        if demand.shape[1] > 1
        else ["demand"],
        pickup=pickup,
        service=file.for_each("SERVICE_TIME", places),
        opens=None if windows is None else windows[:, 0],
        closes=None if windows is None else windows[:, 1],
        prize=None if prize is None else np.where(prize > 0, prize, np.inf),
        open=file.word("TYPE").startswith(("OVRP", "COVRP")),
        facts={"read_as": "a VRPLIB file"},
    )


def _depots(file: Sections, places: int) -> Array:
    depots: list[int] = []
    for line in file.sections.get("DEPOT", []):
        for number in line.numbers(signed=True):
            if number not in range(1, places + 1) and number != -1:
                raise line.error(
                    f"the depot {number:g} is no place", f"give numbers from 1 to {places}, then -1"
                )
            depots += [int(number) - 1] * int(number > 0)
    return np.unique(depots or [0])


def _distances(file: Sections, places: int, timed: bool) -> Distances:
    kind = file.word("EDGE_WEIGHT_TYPE")
    points = file.table("NODE_COORD", places, 3 if kind == "EUC_3D" else 2, signed=True)
    if kind == "EXPLICIT":
        drawn = file.table("DISPLAY_DATA", places, 2, signed=True)
        return Distances(drawn if points is None else points, _matrix(file, places))
    if kind not in _ROUNDINGS:
        problem = (
            f"{file.source} has the EDGE_WEIGHT_TYPE {kind[:40]}"
            if kind
            else f"{file.source} has no EDGE_WEIGHT_TYPE"
        )
        raise InputError(problem, suggest(kind, [*_ROUNDINGS, "EXPLICIT"]))
    if points is None:
        raise InputError(f"{file.source} has no NODE_COORD_SECTION", "check that the file is complete")
    return Distances(points, rounding="tenths" if timed and kind == "EUC_2D" else _ROUNDINGS[kind])


def _matrix(file: Sections, places: int) -> Array:
    layout = file.word("EDGE_WEIGHT_FORMAT")
    if layout != "FULL_MATRIX" and layout not in _TRIANGLES:
        raise InputError(
            f"{file.source} has the EDGE_WEIGHT_FORMAT {layout[:40]!r}",
            suggest(layout, ["FULL_MATRIX", *_TRIANGLES]),
        )
    values = np.concatenate([[], *(line.numbers() for line in file.sections.get("EDGE_WEIGHT", []))])
    needed = (
        places**2 if layout == "FULL_MATRIX" else places * (places + (1 if "DIAG" in layout else -1)) // 2
    )
    if len(values) != needed:
        problem = f"{file.source} has {len(values):,} edge weights, and {layout} needs {needed:,}"
        raise InputError(problem, "check DIMENSION, and that the file is complete")
    if layout == "FULL_MATRIX":
        matrix = values.reshape(places, places)
    else:
        matrix, (indices, offset) = np.zeros((places, places)), _TRIANGLES[layout]
        matrix[indices(places, offset)] = matrix.T[indices(places, offset)] = values
    np.fill_diagonal(matrix, 0)
    return matrix


def _fleet(file: Sections, places: int, depots: Array, demand: Array) -> Fleet:
    """Without VEHICLES there are as many as a section of vehicles lists, or else one for each stop."""
    listed = [len(rows) for name, rows in file.sections.items() if name.startswith(("VEHICLES", "CAPACITY"))]
    stated = file.keywords["VEHICLES"].as_count() if "VEHICLES" in file.keywords else max(listed, default=0)
    count, kinds = stated or max(1, places - len(depots)) * len(depots), demand.shape[1]
    require_at_most(count, MOST_VEHICLES, "vehicles")
    capacity = file.table("CAPACITY", count, kinds)
    if capacity is None:
        capacity = (
            file.keywords["CAPACITY"].numbers(kinds)
            if "CAPACITY" in file.keywords
            else np.full(kinds, np.inf)
        )
    limits = {field: file.for_each(name, count) for field, name in _OF_VEHICLES.items()}
    if "DISTANCE" in file.keywords:
        # In the instances that use it, this limit includes the service times.
        limits["max_duration"] = file.for_each("DISTANCE", count)
    homes = file.for_each("VEHICLES_DEPOT", count)
    for row in np.flatnonzero(~np.isin(homes - 1, depots)) if homes is not None else ():
        raise file.in_order("VEHICLES_DEPOT", count)[row].error(
            "this is no depot", "give one of DEPOT_SECTION"
        )
    fleet = fleet_of(count, np.resize(depots, count) if homes is None else homes - 1, capacity, **limits)
    return attrs.evolve(fleet, allowed=_allowed(file, count, places, depots))


def _allowed(file: Sections, count: int, places: int, depots: Array) -> Array | None:
    if "VEHICLES_ALLOWED_CLIENTS" not in file.sections:
        return None
    numbers = np.arange(1, places + 1)
    lines = file.in_order("VEHICLES_ALLOWED_CLIENTS", count)
    for line in (line for line in lines if not np.isin(line.numbers()[1:], numbers).all()):
        raise line.error("one of these is no place", f"give numbers from 1 to {places}")
    return np.array([np.isin(numbers, [*line.numbers()[1:], *depots + 1]) for line in lines])
