"""Elitist generational replacement."""

from collections.abc import Mapping
from typing import ClassVar

from heurx import Rng, Scene, compiled, component, option
from heurx_ga.breeder import Breeder
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement, Selection


@component
class Generational:
    """Children replace the whole population, better or not, but for its best few members."""

    roles: ClassVar[Mapping[str, str | None]] = {"selection": "tournament"}

    elite: int = option(1, "Members that live on; never all.", minimum=0, maximum=10**6, tune=(0, 5))

    def build(self, scene: Scene) -> Replacement:
        return _Generational(scene.part("selection"), self.elite)


@compiled
class _Generational:
    selection: Selection
    elite: int

    def renew(self, population: Population, breeder: Breeder, rng: Rng) -> None:
        size = population.size
        elite = min(self.elite, size - 1)
        for rank in range(elite, size):
            first, second = self.selection.choose(population, rng), self.selection.choose(population, rng)
            if not breeder.breed(population, first, second, size + rank):
                return
        for rank in range(elite, size):
            population.exchange(rank, size + rank)
        population.sort()
