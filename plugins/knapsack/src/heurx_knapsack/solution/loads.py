"""Arithmetic on the room that is left of each capacity."""

from heurx import Array, compiled, helper


@compiled
class Loads:
    """The items' weights. Every `room` is an array with a number for each constraint."""

    by_item: Array
    by_constraint: Array
    capacities: Array

    def fits(self, item: int, room: Array) -> bool:
        for constraint in range(len(room)):  # noqa: SIM110 - generators do not compile
            if self.by_item[item, constraint] > room[constraint]:
                return False
        return True

    def put(self, item: int, room: Array) -> None:
        for constraint in range(len(room)):
            room[constraint] -= self.by_item[item, constraint]

    def take(self, item: int, room: Array) -> None:
        for constraint in range(len(room)):
            room[constraint] += self.by_item[item, constraint]

    @helper(inline=False)
    def measure(self, row: Array, room: Array) -> None:
        """Write into `room` what the packing in `row` leaves."""
        for constraint in range(len(room)):
            room[constraint] = self.capacities[constraint] - total(self.by_constraint[constraint], row)


@helper
def is_overloaded(room: Array) -> bool:
    for left in room:  # noqa: SIM110 - generators do not compile
        if left < 0:
            return True
    return False


@helper(unchecked=True, fastmath=True)
def total(amounts: Array, row: Array) -> float:
    """The sum over the packed items."""
    result = 0.0
    for item in range(min(len(row), len(amounts))):
        result += amounts[item] * row[item]
    return result
