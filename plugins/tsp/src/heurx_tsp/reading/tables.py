"""Cities from the places of a table."""

import numpy as np
from numpy.typing import NDArray

from heurx.files import Places

from ..cities import Cities
from ..distances import Reals
from .limits import check_size

_MOST_WITH_DETOURS = 2000
_ROADS_OF_A_DETOUR = 8


def cities_of(places: Places, name: str) -> Cities:
    matrix, no_road = places.distances, None
    check_size(len(places.labels), name, matrix=matrix is not None)
    if matrix is not None and (missing := np.isinf(matrix)).any():
        roads = matrix[~missing]
        # One missing road then costs more than any choice among the others can save.
        no_road = float(np.ceil(roads.max() + len(matrix) * np.ptp(roads))) or 1.0
        matrix[missing] = no_road + _detours(matrix, missing)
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


def _detours(matrix: Reals, missing: NDArray[np.bool_]) -> Reals | float:
    """The way round each missing road, along short ones. Priced in, it leads a search to close the gap."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    n = len(matrix)
    if n > _MOST_WITH_DETOURS or matrix.min() < 0:
        return 0.0
    heads = matrix.argsort(axis=1, kind="stable")[:, : _ROADS_OF_A_DETOUR + 1]
    tails = np.arange(n).repeat(heads.shape[1])
    roads = csr_array((matrix[tails, heads.ravel()], (tails, heads.ravel())), shape=(n, n))
    ways = dijkstra(roads, directed=False)
    # Sums in another order may differ in the last digit, which would make the instance asymmetric.
    detours: Reals = np.minimum(ways, ways.T)[missing]
    return np.nan_to_num(detours, posinf=ways[np.isfinite(ways)].max())
