"""Replacement that keeps a population diverse."""

from heurx import Rng, Scene, compiled, component, in_python, option
from heurx_ga.breeder import Breeder
from heurx_ga.founders import Founders
from heurx_ga.population import Population, differences
from heurx_ga.protocols import Generations, Replacement
from heurx_ga.transfers.assembly import new_assembly
from heurx_ga.transfers.pace import Pace
from heurx_ga.transfers.rounds import new_rounds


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
        return _Crowding(self.weight, self.span)


@compiled
class _Crowding:
    weight: float
    span: int

    def renew(self, population: Population, breeder: Breeder, rng: Rng) -> None:
        child = population.size
        for first in range(population.size):
            second = (first + 1 + rng.below(population.size - 1)) % population.size
            if not breeder.breed(population, first, second, child):
                break
            row = population.row(child)
            like_first = differences(row, population.row(first)) <= differences(row, population.row(second))
            rival = first if like_first else second
            if population.cost(child) <= population.cost(rival):
                population.exchange(rival, child)
        population.sort()

    @in_python
    def by_transfers(
        self, scene: Scene, founders: Founders, probability: float, restart: bool
    ) -> Generations:
        assembly = new_assembly(scene, founders.population, probability)
        pace = Pace(founders.schedule, self.weight, self.span)
        return new_rounds(scene, assembly, pace, founders.fewest * scene.team.size, restart)
