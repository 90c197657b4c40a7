"""Linear rank selection (Baker 1985)."""

from heurx import Rng, Scene, compiled, component, option
from heurx_ga.population import Population
from heurx_ga.protocols import Selection


@component
class Rank:
    """The best member is chosen `pressure` times as often as the average, and the worst 2 - `pressure`."""

    pressure: float = option(1.8, "The best member's advantage.", minimum=1, maximum=2, tune=(1.1, 2.0))

    def build(self, scene: Scene) -> Selection:
        return _Rank(self.pressure)


@compiled
class _Rank:
    pressure: float

    def choose(self, population: Population, rng: Rng) -> int:
        rank = rng.below(population.size)
        if rng.unit() >= self.pressure - 1:
            return rank
        # The better of two different members has chances that fall evenly from twice the average to none.
        return min(rank, (rank + 1 + rng.below(population.size - 1)) % population.size)
