"""Tours that are good and yet differ everywhere, as the founders of a population must."""

from heurx import Array, Rng, Scene, compiled, component, helper, option

from ..candidates.options import OnCandidates
from ..constructions.nearest_neighbour import GrowingTour
from ..constructions.unvisited import unvisited


@component
class RandomNeighbour(OnCandidates):
    """Like `nearest-neighbour`, but it sometimes passes over an unvisited candidate for the next."""

    skip: float = option(0.4, "The chance of passing one over.", minimum=0, maximum=1, tune=(0.1, 0.7))

    def build(self, scene: Scene) -> "_Wanderer":
        growing = GrowingTour(scene.solution, unvisited(scene.instance.priced), self.lists(scene.instance))
        return _Wanderer(growing, self.skip)


@compiled
class _Wanderer:
    growing: GrowingTour
    skip: float

    @helper(inline=False)
    def construct(self, row: Array, rng: Rng) -> None:
        self.growing.begin(row, rng)
        for place in range(1, len(row)):
            self.growing.add(row, self._after(row[place - 1], rng))
        self.growing.tour.repair(row, rng)

    def _after(self, city: int, rng: Rng) -> int:
        near, remaining, chosen = self.growing.near, self.growing.unvisited, -1
        for rank in range(near.shape[1]):
            if remaining.waiting[near[city, rank]]:
                chosen = near[city, rank]
                if rng.unit() >= self.skip:
                    break
        return chosen if chosen >= 0 else remaining.nearest(city)
