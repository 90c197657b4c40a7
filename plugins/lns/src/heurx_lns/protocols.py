"""The roles of large neighbourhood search."""

from typing import Protocol

from heurx import REMOVED, Array, PartialSolution, Rng, compiled, helper, state


@compiled
class Removed:
    """The elements that are out of the solution: `elements[:count]`, in any order."""

    partial: PartialSolution
    elements: Array
    count: int = state(0)

    @helper(inline=False)
    def take(self, element: int) -> None:
        """Remove an element and its companions from the solution, unless they are out already."""
        while self.partial.list_of(element) != REMOVED:
            self.partial.remove(element)
            self.elements[self.count] = element
            self.count += 1
            element = self.partial.companion(element)


class Destroy(Protocol):
    def destroy(self, partial: PartialSolution, removed: Removed, rng: Rng) -> None:
        """Take some elements out, each by `removed.take`."""


class Repair(Protocol):
    def repair(self, partial: PartialSolution, removed: Removed, rng: Rng) -> bool:
        """Insert every removed element. False gives up, as it must when `cheapest` finds no place."""
