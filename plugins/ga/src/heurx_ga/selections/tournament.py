"""Tournament selection."""

from heurx import Rng, Scene, compiled, component, option
from heurx_ga.population import Population
from heurx_ga.protocols import Selection


@component
class Tournament:
    """The cheapest of `size` members, drawn with replacement."""

    size: int = option(3, "Members in a tournament.", minimum=1, maximum=1000, tune=(2, 8))

    def build(self, scene: Scene) -> Selection:
        return _Tournament(self.size)


@compiled
class _Tournament:
    size: int

    def choose(self, population: Population, rng: Rng) -> int:
        winner = population.size
        for _ in range(self.size):
            winner = min(winner, rng.below(population.size))
        return winner
