"""Items listed by whether they are packed, so that moves can draw and count them at once."""

import numpy as np

from heurx import Array, Rng, compiled, signed

OUT, IN = 0, 1


@compiled
class Sides:
    """`members[side, :counts[side]]` holds the items of a side, `OUT` or `IN`, in no particular order."""

    members: Array
    counts: Array
    places: Array

    def count(self, side: int) -> int:
        return int(self.counts[side])

    def item(self, side: int, place: int) -> int:
        return signed(self.members[side, place])

    def size(self) -> int:
        return self.count(OUT) + self.count(IN)

    def either(self, place: int) -> int:
        """The item at a place up to `size`, counting through both sides."""
        packed = self.count(IN)
        return self.item(IN, place) if place < packed else self.item(OUT, place - packed)

    def draw(self, side: int, rng: Rng, otherwise: int) -> int:
        return self.item(side, rng.below(self.count(side))) if self.count(side) else otherwise

    def enter(self, item: int, side: int) -> None:
        self.members[side, self.counts[side]] = item
        self.places[item] = self.counts[side]
        self.counts[side] += 1

    def leave(self, item: int, side: int) -> None:
        self.counts[side] -= 1
        last = self.members[side, self.counts[side]]
        self.members[side, self.places[item]] = last
        self.places[last] = self.places[item]


def all_out(items: Array, size: int) -> Sides:
    """These items, out of `size`, with none packed."""
    members, places = np.zeros((2, size), np.int32), np.zeros(size, np.int32)
    members[OUT, : len(items)], places[items] = items, np.arange(len(items))
    return Sides(members, np.array([len(items), 0]), places)
