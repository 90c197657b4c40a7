"""Steady-state replacement."""

from collections.abc import Mapping
from typing import ClassVar

from heurx import Scene, compiled, component, option
from heurx_ga.evolution import Generation
from heurx_ga.population import Population
from heurx_ga.protocols import Replacement


@component
class SteadyState:
    """A child replaces the worst member at once, unless it costs more. A generation has one per member."""

    roles: ClassVar[Mapping[str, str | None]] = {"selection": "tournament"}

    distinct: bool = option(True, "Turn away a child that is a copy of a member.", tune=(True, False))

    def build(self, scene: Scene) -> Replacement:
        return _SteadyState(scene.part("selection"), self.distinct)


@compiled
class _SteadyState(Generation):
    distinct: bool

    def replace(self, population: Population, first: int, second: int, child: int) -> None:
        if population.cost(child) <= population.cost(population.size - 1):
            population.replace_worst(child, self.distinct)
