"""Or-opt (Or 1976)."""

import math
from typing import NamedTuple

import numpy as np

from heurx import Array, Scene, compiled, component, option

from ..candidates.options import OnCandidates
from ..tours.metrics import BACKWARD, FORWARD
from .base import TourMoves, listed


class Shift(NamedTuple):
    """Going in `direction`, the path first..last leaves before..after for the gap between near and far.

    `near` is joined to `first`; `side` leads from it to `far`, and is the direction unless the path turns.
    """

    before: int
    first: int
    last: int
    after: int
    near: int
    far: int
    direction: int
    side: int


@component
class OrOpt(OnCandidates):
    """Moves a short path to beside one of its end's candidates, turned round if distances are symmetric."""

    @property
    def method(self) -> str:
        return self.named("Or-opt")

    longest: int = option(3, "The most cities in the path.", minimum=1, maximum=50, tune=(1, 6))

    def build(self, scene: Scene) -> "Shifts":
        instance = scene.instance
        incoming, outgoing = (self.lists(instance, way) for way in (True, False))
        shapes = [
            (rank, length, direction, side)
            for rank in range(outgoing.shape[1])
            for length in range(1, min(self.longest, max(1, len(outgoing) - 2)) + 1)
            for direction in (FORWARD, BACKWARD)
            for side in (FORWARD, BACKWARD)
            if side == direction or (instance.cities.symmetric and length > 1)
        ]
        return Shifts(scene.solution, incoming, outgoing, np.array(shapes, np.int64))


@compiled
class Shifts(TourMoves):
    incoming: Array
    outgoing: Array
    shapes: Array

    def moves_at(self, site: int) -> int:
        return len(self.shapes)

    def move_at(self, site: int, index: int) -> Shift:
        tour, shapes = self.tour, self.shapes
        rank, length, direction, side = shapes[index, 0], shapes[index, 1], shapes[index, 2], shapes[index, 3]
        near = self.candidate(site, rank, -direction)
        last, after = tour.beside(site, direction * (length - 1)), tour.beside(site, direction * length)
        far, steps = tour.beside(near, side), tour.steps(site, near, direction)
        # A gap that touches the path is no place for it; `delta` knows such a move by this.
        near = site if steps < length or (far == site) | (far == last) else near
        return Shift(tour.beside(site, -direction), site, last, after, near, far, direction, side)

    def candidate(self, city: int, rank: int, direction: int) -> int:
        """A city to have next to this one, in that direction."""
        return int(self.outgoing[city, rank] if direction == FORWARD else self.incoming[city, rank])

    def delta(self, move: Shift) -> float:
        (before, first, last, after, near, far, way, _), along = move, self.tour.metric.along
        added = along(before, after, way) + along(near, first, way) + along(last, far, way)
        dropped = along(before, first, way) + along(last, after, way) + along(near, far, way)
        return math.inf if near == first else added - dropped

    def apply(self, move: Shift) -> None:
        before, first, last, after, near, far, direction, side = move
        behind_gap = near if side == direction else far
        self.tour.exchange(before, first, behind_gap)
        self.tour.exchange(before, behind_gap, after)
        if side == direction and first != last:
            self.tour.exchange(behind_gap, last, first)

    def touched(self, move: Shift, out: Array) -> int:
        return listed(out, (move.before, move.first, move.last, move.after, move.near, move.far))

    def added(self, move: Shift, out: Array) -> int:
        (before, first, last, after, near, far, way, _), edge = move, self.tour.edge
        return listed(out, (edge(before, after, way), edge(near, first, way), edge(last, far, way)))

    def dropped(self, move: Shift, out: Array) -> int:
        (before, first, last, after, near, far, way, _), edge = move, self.tour.edge
        return listed(out, (edge(before, first, way), edge(last, after, way), edge(near, far, way)))
