"""The members of a population, in order of cost."""

import numpy as np

from heurx import Array, InputError, Scene, Solution, compiled, copy_into, helper, state

_MOST_BYTES = 2**32


@compiled
class Population:
    """Solutions live in numbered slots, so that none is copied to change its rank.

    `ranking` lists this worker's slots: the `size` members, cheapest first, and then as many spare ones.
    `rows`, `costs`, `violations` and `digests` are indexed by slot, and hold the slots of the whole team.
    """

    rows: Array
    costs: Array
    violations: Array
    digests: Array
    ranking: Array
    first_slot: int
    size: int = state(0)

    def row(self, rank: int) -> Array:
        row: Array = self.rows[self.ranking[rank]]
        return row

    def cost(self, rank: int) -> float:
        return float(self.costs[self.ranking[rank]])

    def clear(self) -> None:
        """New members will fill this worker's slots from the first on."""
        self.size = 0
        for rank in range(len(self.ranking)):
            self.ranking[rank] = self.first_slot + rank

    def record(self, rank: int, solution: Solution) -> None:
        """Note that the row at this rank holds the current solution."""
        slot = self.ranking[rank]
        self.costs[slot], self.violations[slot] = solution.cost, solution.violation
        self.digests[slot] = _digest(self.rows[slot])

    def copy_from(self, slot: int, rank: int) -> None:
        target = self.ranking[rank]
        copy_into(self.rows[target], self.rows[slot])
        self.costs[target], self.violations[target] = self.costs[slot], self.violations[slot]
        self.digests[target] = self.digests[slot]

    def exchange(self, rank: int, other: int) -> None:
        self.ranking[rank], self.ranking[other] = self.ranking[other], self.ranking[rank]

    def promote(self, rank: int, stride: int = 1) -> None:
        """Move a member up to its place among those before it."""
        while rank >= stride and self.cost(rank) < self.cost(rank - stride):
            self.exchange(rank, rank - stride)
            rank -= stride

    def replace_worst(self, spare: int, distinct: bool) -> None:
        """Put a solution that costs no more in the last member's place; if `distinct`, never a copy."""
        if not (distinct and self.is_member(spare)):
            self.exchange(self.size - 1, spare)
            self.promote(self.size - 1)

    @helper(inline=False)
    def sort(self) -> None:
        """Shell sort: numpy's would allocate, and takes seconds to compile."""
        stride = self.size
        while stride > 1:
            stride = stride // 3 + 1 if stride > 2 else 1
            for rank in range(stride, self.size):
                self.promote(rank, stride)

    def is_member(self, rank: int) -> bool:
        """Whether the solution in a spare slot is a copy of a member."""
        cost, row, digest = self.cost(rank), self.row(rank), self.digests[self.ranking[rank]]
        for member in range(self._first_not_cheaper(cost), self.size):
            if self.cost(member) != cost:
                return False
            if self.digests[self.ranking[member]] == digest and differences(row, self.row(member)) == 0:
                return True
        return False

    def _first_not_cheaper(self, cost: float) -> int:
        low, high = 0, self.size
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.cost(middle) < cost else (low, middle)
        return low


@helper(unchecked=True)
def differences(row: Array, other: Array) -> int:
    count = 0
    for index in range(min(len(row), len(other))):
        count += int(row[index] != other[index])
    return count


@helper(unchecked=True, fastmath=True, inline=False)
def _digest(row: Array) -> float:
    """Tells most rows of one cost apart; a population on a plateau has many."""
    total = 0.0
    for index in range(len(row)):
        total += float(row[index]) / 2**32 * ((index * index * 40503 + index + 1) & 0xFFFF)
    return total


def new_population(scene: Scene, capacity: int) -> Population:
    """Room for `capacity` members of this worker's. Memory is only taken as slots come into use."""
    encoding, team, own = scene.instance.encoding, scene.team, 2 * capacity
    slots = own * team.size
    if (needed := slots * encoding.row().nbytes) > _MOST_BYTES:
        raise InputError(
            f"a population of {capacity * team.size:,} would take {needed / 2**30:,.1f} GiB",
            f"lower search.population until it fits in {_MOST_BYTES // 2**30} GiB",
        )
    return Population(
        team.shared("rows", lambda: np.zeros((slots, encoding.size), encoding.dtype)),
        team.shared("costs", lambda: np.zeros(slots)),
        team.shared("violations", lambda: np.zeros(slots)),
        team.shared("digests", lambda: np.zeros(slots)),
        np.arange(own) + own * scene.teammate.index,
        own * scene.teammate.index,
    )
