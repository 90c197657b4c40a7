"""A tour as a table for people: each stop, the leg that leads to it, and the length so far."""

import numpy as np

from heurx import Array
from heurx.files import csv_text

from .cities import Cities

_DEGREES = ("latitude", "longitude")


def stop_table(visits: Array, stops: Cities, is_open: bool, separator: str) -> str:
    """A closed tour ends with its first stop again. A leg without a road is `inf`."""
    route = visits if is_open else np.append(visits, visits[0])
    legs = np.append(0.0, stops.distances(route[:-1], route[1:]))
    legs[legs >= (stops.no_road or np.inf)] = np.inf
    columns = {"position": np.arange(1, len(route) + 1), "stop": stops.ids[route]}
    if stops.names is not None:
        columns["name"] = stops.names[route]
    if stops.points is not None:
        axes = _DEGREES if stops.metric in ("GEO", "GREAT_CIRCLE") else "xyz"
        columns |= zip(axes, stops.points[route].T, strict=False)
    columns |= {"leg": legs, "total": legs.cumsum()}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return csv_text([list(columns), *rows], separator)
