"""Elitist generational replacement."""

from collections.abc import Mapping
from typing import ClassVar

from heurx import Scene, compiled, component, option
from heurx_ga.evolution import Generation
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement


@component
class Generational:
    """Children replace the whole population, better or not, but for its best few members."""

    roles: ClassVar[Mapping[str, str | None]] = {"selection": "tournament"}

    elite: int = option(1, "Members that live on; never all.", minimum=0, maximum=10**6, tune=(0, 5))

    def build(self, scene: Scene) -> Replacement:
        return _Generational(scene.part("selection"), self.elite)


@compiled
class _Generational(Generation):
    elite: int

    def births(self, population: Population) -> int:
        return max(1, population.size - self.elite)

    def finish(self, population: Population) -> None:
        for birth in range(self.births(population)):
            population.exchange(population.size - 1 - birth, population.size + birth)
        population.sort()
