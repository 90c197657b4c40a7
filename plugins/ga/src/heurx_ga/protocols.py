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


class Generations(Protocol):
    """What becomes of a population between its founding and its convergence."""

    def begin(self) -> bool:
        """Take on a new population. False if a teammate has finished, and so this worker should."""

    def advance(self) -> bool:
        """Breed one generation. False if a teammate has finished."""

    def converged(self) -> bool:
        """Whether a new population would make better use of the budget."""
