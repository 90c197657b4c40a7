"""2-opt between long edges, which changes the order of whole clusters."""

import math
from typing import TYPE_CHECKING

from heurx import Rng, Scene, compiled, component, helper, option

from .two_opt import Exchange, Exchanges, refusal_to_reverse

if TYPE_CHECKING:
    from ..problem import TspInstance

_CITIES_PER_SAMPLE, _LARGEST_SAMPLE = 15, 200


@component
class LongEdges:
    """Reconnects two of the tour's longest edges, however far apart they are: a kick."""

    method = "kicks that reconnect long edges"

    sample: int | None = option(
        None,
        "Each edge is the longest of this many random ones; by default, one for every 15 cities, up to 200.",
        minimum=1,
        maximum=10**6,
    )

    def refusal(self, instance: "TspInstance") -> str | None:
        return refusal_to_reverse(instance)

    def build(self, scene: Scene) -> "_LongExchanges":
        sample = self.sample or min(_LARGEST_SAMPLE, 1 + len(scene.instance.cities) // _CITIES_PER_SAMPLE)
        scene.resolve(self, sample=sample)
        return _LongExchanges(scene.solution, sample)


@compiled
class _LongExchanges(Exchanges):
    sample: int

    def random_move(self, rng: Rng) -> Exchange:
        a, c = self._start_of_a_long_edge(rng), self._start_of_a_long_edge(rng)
        # The same edge twice becomes two adjacent ones, which is no move.
        c = self.tour.next(a) if c == a else c
        return a, self.tour.next(a), c, self.tour.next(c)

    @helper(inline=False)
    def _start_of_a_long_edge(self, rng: Rng) -> int:
        tour, start, longest = self.tour, 0, -math.inf
        for _ in range(self.sample):
            city = rng.below(tour.size())
            length = tour.distance(city, tour.next(city))
            if length > longest:
                start, longest = city, length
        return start
