"""Or-opt for paths of any length."""

import numpy as np

from heurx import Scene, compiled, component

from ..candidates.options import OnCandidates
from ..tours.metrics import BACKWARD, FORWARD
from .or_opt import Shift, Shifts

_MOST_PAIRED = 32


@component
class OrThreeOpt(OnCandidates):
    """Moves a path of any length, such as a whole cluster: a 3-opt move that adds two candidate edges."""

    @property
    def method(self) -> str:
        return self.named("Or-opt of any length")

    def build(self, scene: Scene) -> "_LongShifts":
        incoming, outgoing = (self.lists(scene.instance, way) for way in (True, False))
        ranks = range(min(outgoing.shape[1], _MOST_PAIRED))
        shapes = [
            (near_rank, after_rank, direction, side)
            for near_rank in ranks
            for after_rank in ranks
            for direction in (FORWARD, BACKWARD)
            for side in (FORWARD, BACKWARD)
            if side == direction or scene.instance.cities.symmetric
        ]
        return _LongShifts(scene.solution, incoming, outgoing, np.array(shapes, np.int64))


@compiled
class _LongShifts(Shifts):
    def move_at(self, site: int, index: int) -> Shift:
        tour, direction, side = self.tour, self.shapes[index, 2], self.shapes[index, 3]
        before, near = tour.beside(site, -direction), self.candidate(site, self.shapes[index, 0], -direction)
        after = self.candidate(before, self.shapes[index, 1], direction)
        last, far = tour.beside(after, -direction), tour.beside(near, side)
        inside = tour.steps(site, near, direction) < tour.steps(site, after, direction)
        near = site if inside | (far == site) | (far == last) | (after == site) else near
        return Shift(before, site, last, after, near, far, direction, side)
