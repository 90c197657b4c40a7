"""2-opt (Croes 1958)."""

import math
from typing import TYPE_CHECKING, TypeAlias

from heurx import Array, Scene, compiled, component

from ..candidates.options import OnCandidates
from ..tours.metrics import FORWARD
from .base import TourMoves, direction_of, listed

if TYPE_CHECKING:
    from ..problem import TspInstance

Exchange: TypeAlias = tuple[int, int, int, int]


@component
class TwoOpt(OnCandidates):
    """Replaces the edges a-b and c-d by a-c and b-d, which reverses the path from b to c."""

    @property
    def method(self) -> str:
        return self.named("2-opt")

    def refusal(self, instance: "TspInstance") -> str | None:
        return refusal_to_reverse(instance) or super().refusal(instance)

    def build(self, scene: Scene) -> "_NearExchanges":
        return _NearExchanges(scene.solution, self.lists(scene.instance))


def refusal_to_reverse(instance: "TspInstance") -> str | None:
    return None if instance.cities.symmetric else "it reverses a path, and the distances are asymmetric"


@compiled
class Exchanges(TourMoves):
    def delta(self, move: Exchange) -> float:
        (a, b, c, d), tour = move, self.tour
        if (b == c) | (a == d):
            return math.inf
        return (tour.distance(a, c) + tour.distance(b, d)) - (tour.distance(a, b) + tour.distance(c, d))

    def apply(self, move: Exchange) -> None:
        self.tour.exchange(move[0], move[1], move[2])

    def touched(self, move: Exchange, out: Array) -> int:
        return listed(out, move)

    def added(self, move: Exchange, out: Array) -> int:
        a, b, c, d = move
        return listed(out, (self.tour.edge(a, c, FORWARD), self.tour.edge(b, d, FORWARD)))

    def dropped(self, move: Exchange, out: Array) -> int:
        a, b, c, d = move
        return listed(out, (self.tour.edge(a, b, FORWARD), self.tour.edge(c, d, FORWARD)))


@compiled
class _NearExchanges(Exchanges):
    candidates: Array

    def moves_at(self, site: int) -> int:
        return 2 * int(self.candidates.shape[1])

    def move_at(self, site: int, index: int) -> Exchange:
        candidate, direction = self.candidates[site, index >> 1], direction_of(index)
        return site, self.tour.beside(site, direction), candidate, self.tour.beside(candidate, direction)
