"""Solutions from which elements can be taken out, to be put back elsewhere."""

import math

from heurx.compiler import compiled, in_python
from heurx.protocols.rng import Rng

NO_ELEMENT, LEFT_OUT, REMOVED = -1, -1, -2


@compiled
class PartialSolution:
    """The run's solution, seen as elements in ordered lists, for searches that destroy and repair.

    A trial is `begin`, then any `remove` and `insert`, and once no element is removed `delta`, and `keep` or
    `undo`. A place is a list and the element to follow, which is `NO_ELEMENT` at the front. The list of an
    optional element may be `LEFT_OUT`. The part counts its own evaluations, with `Run.spend`.
    """

    def elements(self) -> int:
        """How many elements there are. They are numbered from 0."""
        raise NotImplementedError("a PartialSolution must define elements")

    def list_of(self, element: int) -> int:
        """The number of its list, `LEFT_OUT` or `REMOVED`."""
        raise NotImplementedError("a PartialSolution must define list_of")

    def before(self, element: int) -> int:
        """The element just before this one in its list, or `NO_ELEMENT`."""
        raise NotImplementedError("a PartialSolution must define before")

    def after(self, element: int) -> int:
        """The element that follows this one in its list, or `NO_ELEMENT`."""
        raise NotImplementedError("a PartialSolution must define after")

    def length(self, number: int) -> int:
        """How many elements a list has."""
        return self.elements()

    def lists_in_use(self) -> int:
        """How many lists hold an element."""
        return 1

    def related(self, element: int, rank: int, rng: Rng) -> int:
        """The elements most related to one, from rank 0 up, and then `NO_ELEMENT`. By default, any."""
        return rng.below(self.elements())

    def companion(self, element: int) -> int:
        """The next in a ring of elements that can only move together, and so are removed together."""
        return element

    def orders(self) -> int:
        """How many orders of insertion `priority` offers."""
        return 0

    def priority(self, order: int, element: int) -> float:
        """In this order, such as largest first, elements of higher priority are inserted earlier."""
        return 0.0

    def exchange_tails(self, element: int, rng: Rng) -> None:
        """If the problem can, let the element's list exchange what follows it, or all, with another list."""

    def cost_per_element(self) -> float:
        """What an element's place typically costs, such as the mean leg of a route; 0 if that is unknown."""
        return 0.0

    def begin(self, rng: Rng) -> float:
        """Start a trial, and return the cost of the solution."""
        raise NotImplementedError("a PartialSolution must define begin")

    def remove(self, element: int) -> None:
        """Take an element out of its list."""
        raise NotImplementedError("a PartialSolution must define remove")

    def cheapest(self, element: int, blink: float, rng: Rng) -> tuple[float, int, int]:
        """The price, list and predecessor of the best place, where each is overlooked by the chance `blink`.

        The list is `REMOVED` if no place was found, as when the budget has run out.
        """
        raise NotImplementedError("a PartialSolution must define cheapest")

    def runner_up(self, element: int, rng: Rng) -> float:
        """After `cheapest`, the price of the next best choice: in another list, if there are several."""
        return math.inf

    def insert(self, element: int, number: int, predecessor: int) -> None:
        """Put an element into the list `number`, after `predecessor`, or first if that is `NO_ELEMENT`."""
        raise NotImplementedError("a PartialSolution must define insert")

    def delta(self) -> float:
        """What the trial has done to the cost."""
        raise NotImplementedError("a PartialSolution must define delta")

    def violation_changed(self) -> bool:
        """After `delta`, whether it includes a penalty, and so says nothing of the objective's scale."""
        return False

    def keep(self) -> None:
        """Make the trial's outcome the run's solution."""
        raise NotImplementedError("a PartialSolution must define keep")

    def undo(self) -> None:
        """Go back to where the trial began, whatever is still removed."""
        raise NotImplementedError("a PartialSolution must define undo")

    @in_python
    def inserts_quickly(self) -> bool:
        """Whether removing and inserting every element is a cheap way to a first good solution."""
        return False
