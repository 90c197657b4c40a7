"""Greedy repair (Chu and Beasley 1998)."""

from heurx import Array, compiled, helper

from .loads import Loads, is_overloaded


@compiled
class Repair:
    """Drops the costliest items until the rest fit, then adds the least costly that fit."""

    loads: Loads
    order: Array
    useless: Array
    room: Array

    @helper(inline=False)
    def mend(self, row: Array) -> None:
        for item in self.useless:
            row[item] = 0
        self.loads.measure(row, self.room)
        self._shed(row)
        self.fill(row, self.order, self.room)

    @helper(inline=False)
    def fill(self, row: Array, items: Array, room: Array) -> None:
        """Add each of `items` in turn, if it fits."""
        for item in items:
            if self.loads.fits(item, room) and not row[item]:
                row[item] = 1
                self.loads.put(item, room)

    def _shed(self, row: Array) -> None:
        for place in range(len(self.order) - 1, -1, -1):
            item = self.order[place]
            if row[item]:
                if not is_overloaded(self.room):
                    return
                row[item] = 0
                self.loads.take(item, self.room)
