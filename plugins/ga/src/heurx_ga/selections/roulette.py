"""Roulette selection, by stochastic acceptance (Lipowski and Lipowska 2012)."""

import math

from heurx import Rng, Scene, compiled, component
from heurx_ga.population import Population
from heurx_ga.protocols import Selection


@component
class Roulette:
    """A member's weight is its lead over the worst, as a share of the best's lead, plus 1 / population.

    So the sign and the scale of the costs do not matter. A member whose cost is infinite has no weight.
    """

    def build(self, scene: Scene) -> Selection:
        return _Roulette()


@compiled
class _Roulette:
    def choose(self, population: Population, rng: Rng) -> int:
        finite = population.size
        while finite > 1 and population.cost(finite - 1) == math.inf:
            finite -= 1
        worst, least = population.cost(finite - 1), 1.0 / finite
        spread = worst - population.cost(0)
        while True:
            rank = rng.below(finite)
            lead = (worst - population.cost(rank)) / spread if 0 < spread < math.inf else 1.0
            if rng.unit() * (1.0 + least) < lead + least:
                return rank
