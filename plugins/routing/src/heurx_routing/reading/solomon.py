"""Files in the layout of Solomon (1987), and of Gehring and Homberger (1999)."""

import re

import numpy as np

from heurx import InputError

from ..data import MOST_PLACES, RoutingData, fleet_of, require_at_most
from ..distances import Distances
from .lines import lines_of, require_windows_in_order

SOLOMON_MARK = re.compile(r"^[ \t]*(VEHICLE\s+)?NUMBER[ \t]+CAPACITY[ \t]*$", re.I | re.M)
_COLUMNS = 7


def parse_solomon(text: str, source: str, name: str) -> RoutingData:
    """After the fleet, each row is: id, x, y, demand, ready time, due date, service time."""
    lines = lines_of(text, source)
    heading = next((place for place, line in enumerate(lines) if SOLOMON_MARK.match(line.text)), len(lines))
    rows = [line for line in lines[heading + 2 :] if not line.text.upper().startswith(("CUST", "EOF"))]
    if not rows:
        raise InputError(f"{source} has no customers", "check that the file is complete")
    require_at_most(len(rows), MOST_PLACES, "places")
    fleet = lines[heading + 1]
    capacity, vehicles = fleet.numbers(2)[1:], fleet._replace(text=fleet.text.split()[0]).as_count()
    table = np.array([line.numbers(_COLUMNS, signed=True) for line in rows])
    ids, (demand, opens, closes, service) = table[:, 0].astype(np.int64), table[:, 3:].T
    for row in np.flatnonzero((table[:, 3:] < 0).any(axis=1)):
        raise rows[row].error("a demand or a time is negative", "give 0 or more")
    for row in np.setdiff1d(np.arange(len(ids)), np.unique(ids, return_index=True)[1]):
        raise rows[row].error(f"customer {ids[row]} is listed twice", "give each its own number")
    require_windows_in_order(opens, closes, rows)
    depot = int(ids.argmin())
    return RoutingData(
        name=name,
        ids=ids,
        distances=Distances(table[:, 1:3], rounding="tenths"),
        depots=np.array([depot]),
        fleet=fleet_of(vehicles, depot, capacity),
        demand=demand[:, None],
        service=service,
        opens=opens,
        closes=closes,
        facts={"read_as": "a Solomon file"},
    )
