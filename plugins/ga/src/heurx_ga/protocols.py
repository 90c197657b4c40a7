"""The roles that the genetic algorithm adds. A part need only have these methods."""

from typing import Protocol

from heurx import Rng
from heurx_ga.breeder import Breeder
from heurx_ga.population import Population


class Selection(Protocol):
    def choose(self, population: Population, rng: Rng) -> int:
        """The rank of a parent; 0 is the cheapest member."""


class Replacement(Protocol):
    def renew(self, population: Population, breeder: Breeder, rng: Rng) -> None:
        """Breed one generation, and leave the population in order."""
