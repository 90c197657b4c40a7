"""The solution part, on which all operators for the knapsack are written."""

import math

import numpy as np

from heurx import Array, Rng, Solution, compiled, helper, state

from ..model.model import Model
from .guide import Guide, strict_guide
from .loads import Loads, total
from .repair import Repair
from .sides import Sides, all_out

_BLOCK = 64


@compiled
class Packing(Solution):
    """`values[item]` is 1 if the item is packed. Change it only through `toggle` and `exchange`.

    `everything` lists all items by side. `movable` lists the core, and the strays: items outside the core
    that are not where the relaxation puts them. `changes` counts toggles, so that caches can tell their age.
    """

    profits: Array
    loads: Loads
    room: Array
    guide: Guide
    mender: Repair
    everything: Sides
    movable: Sides
    is_movable: Array
    nothing: int
    profit: float = state(0.0)
    changes: int = state(0)

    def exchange_delta(self, drop: int, add: int) -> float:
        """The change in cost from dropping one item and adding another; either may be `nothing`."""
        gain = self.profits[add] - self.profits[drop]
        return self._delta(gain, self.room, self.loads.by_item[drop], self.loads.by_item[add])

    def fits_after(self, drop: int, add: int) -> bool:
        return self.guide.judge(self.room, self.loads.by_item[drop], self.loads.by_item[add])[1] == 0

    def delta_to(self, gain: float, room: Array) -> float:
        """The change in cost from any move that gains this much profit and leaves this room."""
        none = self.loads.by_item[self.nothing]
        return self._delta(gain, room[: len(none)], none, none)

    def exchange(self, drop: int, add: int) -> None:
        if drop != self.nothing:
            self.toggle(drop)
        if add != self.nothing:
            self.toggle(add)
        self.settle()

    @helper(inline=False)
    def toggle(self, item: int) -> None:
        """Pack an item or unpack it. Call `settle` after the last toggle of a move."""
        old = int(self.values[item])
        self.values[item] = new = 1 - old
        self.profit += (new - old) * self.profits[item]
        self.changes += 1
        if new:
            self.loads.put(item, self.room)
        else:
            self.loads.take(item, self.room)
        self.everything.leave(item, old)
        self.everything.enter(item, new)
        if self.is_movable[item, old]:
            self.movable.leave(item, old)
        if self.is_movable[item, new]:
            self.movable.enter(item, new)

    @helper(inline=False)
    def settle(self) -> None:
        """Bring `cost` and `violation` up to date."""
        none = self.loads.by_item[self.nothing]
        charge, self.violation = self.guide.judge(self.room, none, none)
        self.cost = charge - self.profit

    @helper(inline=False)
    def load(self, row: Array) -> None:
        """Packings of one run are much alike, so only the differences are toggled."""
        for start in range(0, self.nothing, _BLOCK):
            end = min(start + _BLOCK, self.nothing)
            if _differ(self.values[start:end], row[start:end]):
                for item in range(start, end):
                    if self.values[item] != row[item]:
                        self.toggle(item)
        self.settle()

    def evaluate(self) -> float:
        self.profit = total(self.profits, self.values)
        self.loads.measure(self.values, self.room)
        self.settle()
        return self.cost

    def repair(self, row: Array, rng: Rng) -> None:
        self.mender.mend(row)

    def objective(self) -> float:
        return -self.profit

    def may_violate(self) -> bool:
        return True

    def tolerance(self) -> float:
        """Profits add up exactly; only charges are rounded."""
        return 0.0 if self.guide.forbids and self.violation == 0 else 2e-15 * abs(self.cost)

    def _delta(self, gain: float, room: Array, freed: Array, used: Array) -> float:
        charge, violation = self.guide.judge(room, freed, used)
        if self.guide.forbids and violation > self.violation:
            return math.inf
        return charge - (self.profit + gain) - self.cost


def empty_packing(model: Model) -> Packing:
    size, loads = model.nothing, Loads(model.weights, model.weights_by_constraint, model.capacities)
    is_movable = np.column_stack([model.favoured, ~model.favoured])[:size]
    is_movable[model.core] = True
    return Packing(
        values=np.zeros(size, np.int8),
        profits=model.profits,
        loads=loads,
        room=model.capacities.copy(),
        guide=strict_guide(model.prices),
        mender=Repair(loads, model.order, model.useless, model.capacities.copy()),
        everything=all_out(np.arange(size), size),
        movable=all_out(np.flatnonzero(is_movable[:, 0]), size),
        is_movable=is_movable,
        nothing=size,
    )


@helper(unchecked=True)
def _differ(first: Array, second: Array) -> bool:
    differences = np.int8(0)
    for index in range(min(len(first), len(second))):
        differences |= first[index] ^ second[index]
    return bool(differences)
