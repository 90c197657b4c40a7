"""The smaller roles. A part need only have these methods; it does not inherit from them."""

from typing import Protocol

from heurx.compiler import Array, compiled, state
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.rng import Rng


class Search(Protocol):
    def search(self) -> None:
        """Improve the run's solution, which is already constructed and priced, while the run allows."""


class Construction(Protocol):
    def construct(self, row: Array, rng: Rng) -> None:
        """Write a solution into `row`. It is called once for a start, and many times for a population."""


class Acceptance(Protocol):
    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        """Whether to go from a solution of this cost to one that costs `delta` more, maybe infinitely."""


class Cooling(Protocol):
    def levels(self, initial: float, final: float) -> float:
        """How many coolings lead from the initial temperature to the final one; 0 leaves it to the search."""

    def temperature(self, initial: float, final: float, share: float) -> float:
        """The temperature after this share of those coolings. The share may pass 1."""


@compiled
class Change:
    """The attributes that one move adds and drops: `added[:adds]` and `dropped[:drops]`."""

    added: Array
    dropped: Array
    adds: int = state(0)
    drops: int = state(0)

    def read(self, neighbourhood: Neighbourhood, move: Move) -> None:
        """Fill this with a move's attributes, before the move is made."""
        self.adds = neighbourhood.added(move, self.added)
        self.drops = neighbourhood.dropped(move, self.dropped)


class TabuMemory(Protocol):
    def expiry(self, change: Change) -> int:
        """The last iteration in which this change is tabu; 0 if it never was."""

    def record(self, change: Change, iteration: int, rng: Rng) -> None:
        """Remember a change that is being made."""

    def clear(self) -> None:
        """Forget all, since the search has jumped to another solution."""
