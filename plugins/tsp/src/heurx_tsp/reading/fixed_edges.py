"""TSPLIB's FIXED_EDGES_SECTION: edges that every tour must have."""

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..cities import Cities
from .sections import Section


def read_fixed_edges(section: Section, cities: Cities) -> Cities:
    """The cities with the section's edges, which some tour must be able to hold."""
    ends = section.numbers()
    ends = ends[:-1] if len(ends) and ends[-1] == -1 else ends
    if len(unknown := np.flatnonzero(~np.isin(ends, cities.ids))):
        raise section.error(f"there is no city {ends[unknown[0]]:g}", "name cities by their ids", unknown[0])
    if len(ends) % 2:
        raise section.error("a fixed edge has one end", "give two ids for each edge", len(ends) - 1)
    edges = np.searchsorted(cities.ids, ends).reshape(-1, 2).astype(np.int32)
    edges = np.unique(np.sort(edges, axis=1) if cities.symmetric else edges, axis=0)
    if conflict := conflict_among(edges, cities):
        raise section.error(conflict, "keep only edges that one tour can hold together")
    return attrs.evolve(cities, fixed_edges=edges)


def conflict_among(edges: NDArray[np.int32], cities: Cities) -> str | None:
    """Why no tour can have all these edges, if none can."""
    n = len(cities)
    leaving, entering = (np.bincount(column, minlength=n) for column in edges.T)
    crowded = leaving + entering > 2 if cities.symmetric else np.maximum(leaving, entering) > 1
    if crowded.any():
        return f"city {cities.ids[crowded.argmax()]} has too many fixed edges"
    pieces = connected_components(coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(n, n)))[0]
    return "the fixed edges close a cycle that leaves cities out" if pieces > max(1, n - len(edges)) else None
