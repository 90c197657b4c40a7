"""What the neighbourhoods of the knapsack have in common."""

import math
from collections.abc import Mapping
from typing import ClassVar

from heurx import Array, Neighbourhood, compiled, in_python

from ..solution.packing import Packing

Pair = tuple[int, int]


class WithinCapacity:
    """A base for a neighbourhood's options. `scene.part("overload")` is then the packing."""

    roles: ClassVar[Mapping[str, str]] = {"overload": "forbid"}


@compiled
class PairMoves(Neighbourhood):
    """Moves `(drop, add)`, of a packed item and an unpacked one; either may be `packing.nothing`.

    A subclass only says which pairs there are. Attributes are items.
    """

    packing: Packing

    def delta(self, move: Pair) -> float:
        return self.packing.exchange_delta(move[0], move[1]) if move[0] != move[1] else math.inf

    def apply(self, move: Pair) -> None:
        self.packing.exchange(move[0], move[1])

    def added(self, move: Pair, out: Array) -> int:
        out[0] = move[1]
        return int(move[1] != self.packing.nothing)

    def dropped(self, move: Pair, out: Array) -> int:
        out[0] = move[0]
        return int(move[0] != self.packing.nothing)

    def flip_of(self, item: int) -> Pair:
        nothing = self.packing.nothing
        return (item, nothing) if self.packing.values[item] else (nothing, item)

    @in_python
    def width(self) -> int:
        return 1

    @in_python
    def attributes(self) -> int:
        return self.packing.nothing
