"""Crossovers: how two parents make a child."""

from typing import Protocol, runtime_checkable

from heurx.compiler import Array
from heurx.protocols.operators import Change
from heurx.protocols.rng import Rng


class Crossover(Protocol):
    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        """Write into `child` a solution that is valid in the encoding. The parents stay as they are."""


@runtime_checkable
class IncrementalCrossover(Crossover, Protocol):
    """A crossover that can also make a child step by step, where each step costs only what it changes.

    The child starts as the first parent. A *transfer* gives it one group of the second parent's attributes,
    such as edges, and mends what that breaks. A transfer never changes the violation.
    """

    def pair(self, first: Array, second: Array, rng: Rng) -> int:
        """Start a child, and return how many transfers there are to choose from."""

    def estimate(self, transfer: int, change: Change) -> tuple[float, float]:
        """The delta without the mending, and the mean cost of the attributes dropped. It fills `change`."""

    def delta(self, transfer: int, limit: float, change: Change, rng: Rng) -> float:
        """The exact delta on the child as it now is, with the exact `change`.

        It is infinite if the transfer can no longer be made, and may be if it would be above `limit`.
        """

    def apply(self) -> None:
        """Make the transfer that was priced last."""

    def store(self, child: Array) -> None:
        """Write the child into a row."""

    def attributes_of(self, row: Array, out: Array) -> int:
        """List all the attributes of a solution, and return how many it has."""

    def attributes(self) -> int:
        """In Python: one more than the largest attribute. Now and then two may share a number."""

    def width(self) -> int:
        """In Python: the most attributes that a solution has, or that a transfer adds or drops."""
