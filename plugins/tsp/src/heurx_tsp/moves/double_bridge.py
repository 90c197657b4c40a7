"""The double bridge (Martin, Otto and Felten 1991), kept local."""

import math
from typing import TypeAlias

import numpy as np

from heurx import Array, Rng, Scene, compiled, component, helper, option, state

from ..tours.metrics import FORWARD
from .base import TourMoves, listed
from .changed_edges import ChangedEdges, changed_edges

Cuts: TypeAlias = tuple[int, int, int, int]
"""Four cities in the order of the tour, each to be cut from the next."""

_STRIDE = 32


@component
class DoubleBridge:
    """Cuts four edges and turns A B C D into A D C B, which reverses nothing and which no one chain undoes.

    The cuts are near each other, either along the tour or by a random walk over candidate edges.
    """

    method = "double-bridge kicks (Martin, Otto and Felten 1991)"

    span: int = option(
        200, "The most cities between cuts along the tour.", minimum=1, tune=(5, 1000), log=True
    )
    walk: int = option(100, "Steps of each random walk.", minimum=1, maximum=10_000, tune=(3, 500), log=True)
    walk_share: float = option(0.3, "The share of kicks placed by walks.", minimum=0, maximum=1, tune=(0, 1))

    def build(self, scene: Scene) -> "_Bridges":
        span = max(1, min(self.span, (len(scene.instance.cities) - 1) // 3))
        near = scene.instance.candidates() if self.walk_share else np.zeros((1, 1), np.int32)
        return _Bridges(scene.solution, changed_edges(scene), near, span, self.walk, self.walk_share)


@compiled
class _Bridges(TourMoves):
    changed_edges: ChangedEdges
    near: Array
    span: int
    walk: int
    walk_share: float
    cursor: int = state(0)

    @helper(inline=False)
    def random_move(self, rng: Rng) -> Cuts:
        # Cities are numbered along a curve, so a sweep covers the map evenly and stays in the cache.
        tour, span = self.tour, self.span
        first = self.cursor = (self.cursor + rng.below(_STRIDE)) % tour.size()
        if rng.unit() < self.walk_share:
            return self._in_order(first, self._walked(rng), self._walked(rng), self._walked(rng))
        second = tour.beside(first, 1 + rng.below(span))
        third = tour.beside(second, 1 + rng.below(span))
        return self._in_order(first, second, third, tour.beside(third, 1 + rng.below(span)))

    def delta(self, move: Cuts) -> float:
        (a, b, c, d), tour = move, self.tour
        if a == b or b == c or c == d:
            return math.inf
        delta = 0.0
        for index in range(4):
            delta += tour.distance(move[index], tour.next(move[index ^ 2]))
            delta -= tour.distance(move[index], tour.next(move[index]))
        return delta

    @helper(inline=False)
    def apply(self, move: Cuts) -> None:
        (a, b, c, d), tour = move, self.tour
        self.changed_edges.begin()
        for city in move:
            self.changed_edges.note(city)
            self.changed_edges.note(tour.next(city))
        after_a, after_b, after_c = tour.next(a), tour.next(b), tour.next(c)
        tour.reverse(after_a, d)
        tour.reverse(d, after_c)
        tour.reverse(c, after_b)
        tour.reverse(b, after_a)
        self.changed_edges.keep_up(True)

    def touched(self, move: Cuts, out: Array) -> int:
        (a, b, c, d), tour = move, self.tour
        return listed(out, (a, tour.next(a), b, tour.next(b), c, tour.next(c), d, tour.next(d)))

    def added(self, move: Cuts, out: Array) -> int:
        for index in range(4):
            out[index] = self.tour.edge(move[index], self.tour.next(move[index ^ 2]), FORWARD)
        return 4

    def dropped(self, move: Cuts, out: Array) -> int:
        for index in range(4):
            out[index] = self.tour.edge(move[index], self.tour.next(move[index]), FORWARD)
        return 4

    @helper(inline=False)
    def _walked(self, rng: Rng) -> int:
        city = self.cursor
        for _ in range(self.walk + rng.below(2)):
            city = self.near[city, rng.below(self.near.shape[1])]
        return city

    def _in_order(self, a: int, b: int, c: int, d: int) -> Cuts:
        between = self.tour.between
        b, c = (b, c) if between(a, b, c) else (c, b)
        c, d = (c, d) if between(a, c, d) else (d, c)
        b, c = (b, c) if between(a, b, c) else (c, b)
        return a, b, c, d
