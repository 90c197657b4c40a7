"""Swaps priced in O(1), from a table that each swap made updates in O(n^2)."""

import numpy as np

import heurx
from heurx import Array
from heurx_qap.problem import Layout


@heurx.component
class Swap:
    """Two facilities trade locations."""

    def build(self, scene: heurx.Scene) -> heurx.Neighbourhood:
        layout, size = scene.solution, scene.instance.encoding.size
        return _Swaps(layout.values, layout, layout.distances.T.copy(), np.zeros((size, size)))


@heurx.compiled
class _Swaps(heurx.Swaps):
    """`table[facility, place]` is what that facility's flows would cost there, with all others unmoved."""

    layout: Layout
    inbound: Array
    table: Array
    version: int = heurx.state(-1)

    def delta(self, move: tuple[int, int]) -> float:
        if self.version != self.layout.version:
            self._rebuild()
        (r, s), a, b, table = move, self.layout.flows, self.layout.distances, self.table
        u, v = self.values[r], self.values[s]
        between = (a[r, r] + a[s, s] - a[r, s] - a[s, r]) * (b[u, u] + b[v, v] - b[u, v] - b[v, u])
        return float(table[r, v] + table[s, u] - table[r, u] - table[s, v] + between)

    def apply(self, move: tuple[int, int]) -> None:
        (r, s), a, b, back = move, self.layout.flows, self.layout.distances, self.inbound
        u, v = self.values[r], self.values[s]
        for facility in range(len(a)):
            sent, received = a[facility, r] - a[facility, s], a[r, facility] - a[s, facility]
            for k in range(len(a)):
                self.table[facility, k] += sent * (back[v, k] - back[u, k]) + received * (b[v, k] - b[u, k])
        self.make(move)
        self.layout.version += 1
        self.version += 1

    @heurx.helper(inline=False)
    def _rebuild(self) -> None:
        a, b, back = self.layout.flows, self.layout.distances, self.inbound
        self.table.fill(0.0)
        for facility in range(len(a)):
            for other, place in enumerate(self.values):
                sent, received = a[facility, other], a[other, facility]
                for k in range(len(a)):
                    self.table[facility, k] += sent * back[place, k] + received * b[place, k]
        self.version = self.layout.version
