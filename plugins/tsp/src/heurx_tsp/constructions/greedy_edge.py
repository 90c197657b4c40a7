"""The greedy edge, or multiple fragment, heuristic (Bentley 1992)."""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from heurx import Array, Scene, compiled, component, state

from ..candidates import candidate_lists
from ..cities import Cities
from .ready import Ready

if TYPE_CHECKING:
    from ..problem import TspInstance

_NONE = -1


@component
class GreedyEdge:
    """Takes candidate edges, shortest first, unless one would close a cycle or give a city a third.

    The ends of the paths that are left get candidates among themselves, until there is one path.
    """

    def build(self, scene: Scene) -> Ready:
        return Ready(scene.solution, scene.instance.greedy_tour)


@compiled
class _Paths:
    """With asymmetric distances, a city's links are the next city and the one before, in that order."""

    links: Array
    other_end: Array
    symmetric: bool
    joined: int = state(0)

    def join(self, tails: Array, heads: Array) -> None:
        links, other_end = self.links, self.other_end
        for edge in range(len(tails)):
            a, b = tails[edge], heads[edge]
            leaving = int(self.symmetric and links[a, 0] != _NONE)
            entering = int(not self.symmetric or links[b, 1] == _NONE)
            if links[a, leaving] == _NONE and links[b, entering] == _NONE and other_end[a] != b and a != b:
                links[a, leaving], links[b, entering] = b, a
                end_a, end_b = other_end[a], other_end[b]
                other_end[end_a], other_end[end_b] = end_b, end_a
                self.joined += 1

    def walk(self, first: int, order: Array) -> None:
        before, city = _NONE, first
        for place in range(len(order)):
            order[place] = city
            before, city = city, self.links[city, 0] + self.links[city, 1] - before


def greedy_tour(instance: "TspInstance") -> Array:
    cities, order = instance.priced, instance.encoding.row()
    n, ends, near = len(cities), order.copy(), instance.candidates()
    paths = _Paths(np.full((n, 2), _NONE, np.int32), order.copy(), cities.symmetric)
    paths.join(*cities.fixed_edges.T.copy())
    while True:
        heads = ends[near]
        if cities.has_dummy and cities.symmetric and paths.joined < n - 2:
            # Joined last, the dummy stands in for the long edge that would close the tour.
            heads = np.where((heads == 0) | (ends == 0)[:, None], ends[:, None], heads)
        shortest_first = _ranking(np.column_stack([cities.distances(ends, column) for column in heads.T]))
        before = paths.joined
        paths.join(ends[shortest_first // near.shape[1]], heads.ravel()[shortest_first])
        ends = np.flatnonzero((paths.links == _NONE).any(axis=1)).astype(np.int32)
        if paths.joined == n - 1:
            break
        # Where many ends want the same few, longer lists keep the number of rounds small.
        slow = 4 * (paths.joined - before) < n - before
        near = candidate_lists(_only(cities, ends), near.shape[1] * (2 if slow else 1) + 1)
    paths.walk(int(min(ends, key=lambda end: paths.links[end, 1] != _NONE)), order)
    return order


def _ranking(lengths: Array) -> Array:
    """A stable argsort, several times as fast: each index replaces the last bits of its length."""
    index_bits = (1 << lengths.size.bit_length()) - 1
    keys = (lengths - min(0.0, lengths.min()) + 0.0).ravel().view(np.int64)
    keys &= ~index_bits
    keys |= np.arange(len(keys))
    keys.sort()
    return keys & index_bits


def _only(cities: Cities, some: Array) -> Cities:
    if cities.points is not None:
        return attrs.evolve(cities, ids=some, points=cities.points[some], has_dummy=False)
    return attrs.evolve(cities, ids=some, matrix=cities.distances(some[:, None], some))
