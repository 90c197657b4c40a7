"""What a problem, or its encoding, tells a randomised greedy construction."""

from typing import Protocol

from heurx.compiler import Array
from heurx.protocols.rng import Rng


class GreedyScores(Protocol):
    """Builds a solution one element at a time, for randomised greedy constructions."""

    def begin(self, row: Array, rng: Rng) -> None:
        """Start an empty solution in `row`."""

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        """List what may come next, with scores of which the lowest is greediest; 0 once `row` is complete.

        Both arrays have room for as many candidates as `row` has values.
        """

    def add(self, row: Array, element: int) -> None:
        """Put one of the listed elements in."""


class Genes(Protocol):
    """What an encoding tells a greedy construction, for problems that have no scores. A gene is an index."""

    def construct(self, row: Array, rng: Rng) -> None:
        """Write a random solution into `row`."""

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        """Give a gene another value and keep `row` valid; False if it has no more. Trials count from 0."""
