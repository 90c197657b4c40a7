"""What the room that a packing leaves, or lacks, adds to its cost."""

import numpy as np

from heurx import Array, compiled, helper, state


@compiled
class Guide:
    """Each constraint adds `fine * max(0, margin - room) - credit * room`. The `overload` role sets them."""

    prices: Array
    fines: Array
    margins: Array
    credits: Array
    forbids: bool = state(True)

    @helper(unchecked=True, fastmath=True)
    def judge(self, room: Array, freed: Array, used: Array) -> tuple[float, float]:
        """The charge and the violation, once `room` has gained `freed` and lost `used`."""
        charge = violation = 0.0
        for index in range(len(self.prices)):
            left = room[index] + freed[index] - used[index]
            charge += self.fines[index] * max(0.0, self.margins[index] - left) - self.credits[index] * left
            violation += self.prices[index] * max(0.0, -left)
        return charge, violation


def strict_guide(prices: Array) -> Guide:
    return Guide(prices, STRICT_FINE * prices, np.zeros_like(prices), np.zeros_like(prices))


STRICT_FINE = 100.0
"""No move overloads a strict packing, but a start or a child may come overloaded."""
