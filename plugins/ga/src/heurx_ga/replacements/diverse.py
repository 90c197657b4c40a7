"""Replacement that keeps a population diverse."""

from heurx import Rng, Scene, compiled, component, option
from heurx_ga.evolution import Generation
from heurx_ga.population import Population, differences
from heurx_ga.protocols import Replacement


@component
class Diverse:
    """Every member breeds, with a random mate, and a child can only replace one of its own parents.

    A whole child replaces the parent that it is more like, unless it costs more (deterministic crowding,
    Mahfoud 1992). With an incremental crossover, a parent takes each transfer that gains more in cost than
    the population loses in the entropy of its attributes (after Nagata and Kobayashi 2013), and the price
    of entropy falls to nothing as the budget ends.
    """

    weight: float = option(
        0.12,
        "The first price of entropy, in mean costs of the attributes that a transfer drops.",
        minimum=0,
        tune=(0.03, 0.3),
        log=True,
    )
    span: int = option(
        200, "Generations after which that price is nothing, if the budget lasts.", minimum=1, maximum=10**9
    )

    def build(self, scene: Scene) -> Replacement:
        return Crowding(None, self.weight, self.span)  # type: ignore[arg-type]


@compiled
class Crowding(Generation):
    weight: float
    span: int

    def select(self, population: Population, birth: int, rng: Rng) -> tuple[int, int]:
        return birth, (birth + 1 + rng.below(population.size - 1)) % population.size

    def replace(self, population: Population, first: int, second: int, child: int) -> None:
        row = population.row(child)
        like_first = differences(row, population.row(first)) <= differences(row, population.row(second))
        rival = first if like_first else second
        if population.cost(child) <= population.cost(rival):
            population.exchange(rival, child)

    def finish(self, population: Population) -> None:
        population.sort()
