"""Moves on permutations. Each is a pair of positions."""

from typing import Any

from heurx.compiler import Array, compiled, in_python
from heurx.encodings.moves.edits import Edits, listed_range
from heurx.protocols.rng import Rng

Pair = tuple[int, int]


@compiled
class _Pairs(Edits):
    """Every pair of positions, the lower first. An attribute is an item at a position."""

    words = "swap {} and {}"

    def random_move(self, rng: Rng) -> Pair:
        first, second = self._two_positions(rng)
        return min(first, second), max(first, second)

    def sites(self) -> int:
        return len(self.values)

    def moves_at(self, site: int) -> int:
        return len(self.values) - 1 - site

    def move_at(self, site: int, index: int) -> Pair:
        return site, site + 1 + index

    def cells(self, move: Pair, out: Array) -> int:
        return listed_range(min(move), max(move), out)

    def added(self, move: Pair, out: Array) -> int:
        out[0], out[1] = self._placed(move[0], move[1]), self._placed(move[1], move[0])
        return 2

    def dropped(self, move: Pair, out: Array) -> int:
        out[0], out[1] = self._placed(move[0], move[0]), self._placed(move[1], move[1])
        return 2

    @in_python
    def describe(self, move: Pair, instance: Any) -> str:
        return self.words.format(*(instance.label(self.values[place]) for place in move))

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        item, place = divmod(attribute, len(self.values))
        return f"{instance.label(item)} at {place}"

    @in_python
    def attributes(self) -> int | None:
        return len(self.values) ** 2

    def _two_positions(self, rng: Rng) -> Pair:
        size = len(self.values)
        first = rng.below(size)
        second = first + 1 + rng.below(size - 1)
        return first, second if second < size else second - size

    def _placed(self, source: int, position: int) -> int:
        return int(self.values[source]) * len(self.values) + position


@compiled
class Swaps(_Pairs):
    """`(first, second)`, with first < second: the items at these positions change places."""

    def make(self, move: Pair) -> None:
        (first, second), values = move, self.values
        values[first], values[second] = values[second], values[first]

    def cells(self, move: Pair, out: Array) -> int:
        out[0], out[1] = move
        return 2


@compiled
class Reversals(_Pairs):
    """`(first, last)`, with first < last: the items at these positions, and all between, are reversed."""

    words = "reverse from {} to {}"

    def make(self, move: Pair) -> None:
        (first, last), values = move, self.values
        while first < last:
            values[first], values[last] = values[last], values[first]
            first, last = first + 1, last - 1


@compiled
class Insertions(_Pairs):
    """`(source, target)`: the item at one position ends up at the other, and those between close up."""

    words = "move {} to the place of {}"

    def random_move(self, rng: Rng) -> Pair:
        return self._two_positions(rng)

    def moves_at(self, site: int) -> int:
        return len(self.values) - 1

    def move_at(self, site: int, index: int) -> Pair:
        return site, index + (index >= site)

    def make(self, move: Pair) -> None:
        (source, target), values = move, self.values
        item = values[source]
        for position in range(source, target):
            values[position] = values[position + 1]
        for position in range(source, target, -1):
            values[position] = values[position - 1]
        values[target] = item

    def unmake(self, move: Pair) -> None:
        self.make((move[1], move[0]))

    def added(self, move: Pair, out: Array) -> int:
        source, target = move
        successor = source + (target > source) - (target < source)
        out[0], out[1] = self._placed(source, target), self._placed(successor, source)
        return 2
