"""Steady-state replacement."""

from collections.abc import Mapping
from typing import ClassVar

from heurx import Rng, Scene, compiled, component, option
from heurx_ga.breeder import Breeder
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement, Selection


@component
class SteadyState:
    """A child replaces the worst member at once, unless it costs more. A generation has one per member."""

    roles: ClassVar[Mapping[str, str | None]] = {"selection": "tournament"}

    distinct: bool = option(True, "Turn away a child that is a copy of a member.", tune=(True, False))

    def build(self, scene: Scene) -> Replacement:
        return _SteadyState(scene.part("selection"), self.distinct)


@compiled
class _SteadyState:
    selection: Selection
    distinct: bool

    def renew(self, population: Population, breeder: Breeder, rng: Rng) -> None:
        child, worst = population.size, population.size - 1
        for _ in range(population.size):
            first, second = self.selection.choose(population, rng), self.selection.choose(population, rng)
            if not breeder.breed(population, first, second, child):
                return
            good_enough = population.cost(child) <= population.cost(worst)
            if good_enough and not (self.distinct and population.is_member(child)):
                population.replace(worst)
