"""Cities from the places of a table."""

import numpy as np

from heurx.files import Places

from ..cities import Cities
from .limits import check_size


def cities_of(places: Places, name: str) -> Cities:
    matrix, no_road = places.distances, None
    check_size(len(places.labels), name, matrix=matrix is not None)
    if matrix is not None and (missing := np.isinf(matrix)).any():
        roads = matrix[~missing]
        # One missing road then costs more than any choice among the others can save.
        no_road = float(np.ceil(roads.max() + len(matrix) * np.ptp(roads))) or 1.0
        matrix[missing] = no_road
    return Cities(
        name=name,
        ids=places.labels,
        names=None if places.names is None else np.array(places.names, object),
        metric="EXPLICIT" if matrix is not None else "GREAT_CIRCLE" if places.on_earth else "EUCLIDEAN",
        points=places.points,
        matrix=matrix,
        no_road=no_road,
        reading=places.reading,
    )
