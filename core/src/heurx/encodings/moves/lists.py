"""Moves on lists. Each is a pair of positions in the row, and an attribute is one value following another."""

from heurx.compiler import Array, compiled, helper, in_python, state
from heurx.encodings.moves.edits import Edits, listed_range
from heurx.protocols.rng import Rng

Pair = tuple[int, int]


@compiled
class _ListEdits(Edits):
    """A site is a position. Numbers from `items` up are separators."""

    items: int

    def sites(self) -> int:
        return len(self.values)

    def moves_at(self, site: int) -> int:
        return len(self.values) - 1

    def move_at(self, site: int, index: int) -> Pair:
        return site, (index + (index >= site)) % len(self.values)

    def random_move(self, rng: Rng) -> Pair:
        site = self._an_item(rng)
        return self.move_at(site, rng.below(self.moves_at(site)))

    def dropped(self, move: Pair, out: Array) -> int:
        out[0], out[1] = self._link(move[0]), self._link(move[1])
        return 2

    def added(self, move: Pair, out: Array) -> int:
        self.make(move)
        count = self.dropped(move, out)
        self.unmake(move)
        return count

    @in_python
    def attributes(self) -> int | None:
        return (self.items + 1) ** 2

    def _link(self, position: int) -> int:
        earlier = min(self.values[position - 1], self.items) if position else self.items
        return int(earlier) * (self.items + 1) + int(min(self.values[position], self.items))

    def _an_item(self, rng: Rng) -> int:
        position = rng.below(len(self.values))
        while self.items and self.values[position] >= self.items:
            position = rng.below(len(self.values))
        return position

    def _end_of_list(self, position: int) -> int:
        while position < len(self.values) and self.values[position] < self.items:
            position += 1
        return position


@compiled
class Relocations(_ListEdits):
    """`(source, target)`: the item at one position ends up at the other, in its own list or another."""

    def moves_at(self, site: int) -> int:
        return len(self.values) - 1 if self.values[site] < self.items else 0

    def make(self, move: Pair) -> None:
        source, target = move
        if source < target:
            _rotate(self.values, source, source + 1, target + 1)
        else:
            _rotate(self.values, target, source, source + 1)

    def unmake(self, move: Pair) -> None:
        self.make((move[1], move[0]))

    def cells(self, move: Pair, out: Array) -> int:
        return listed_range(min(move), max(move), out)


@compiled
class ItemSwaps(_ListEdits):
    """`(first, second)`: two items change places. With a separator, an item also divides its list."""

    def moves_at(self, site: int) -> int:
        return len(self.values) - 1 if self.values[site] < self.items else 0

    def random_move(self, rng: Rng) -> Pair:
        return self._an_item(rng), self._an_item(rng)

    def make(self, move: Pair) -> None:
        (first, second), values = move, self.values
        values[first], values[second] = values[second], values[first]


@compiled
class ListReversals(_ListEdits):
    """`(first, last)`: a stretch of one list is reversed."""

    def moves_at(self, site: int) -> int:
        return max(0, self._end_of_list(site) - site - 1)

    def move_at(self, site: int, index: int) -> Pair:
        return site, min(site + 1 + index, max(site, self._end_of_list(site) - 1))

    def make(self, move: Pair) -> None:
        _reverse(self.values, move[0], move[1] + 1)

    def cells(self, move: Pair, out: Array) -> int:
        return listed_range(move[0], move[1], out)


@compiled
class TailExchanges(_ListEdits):
    """`(first, second)`: two lists exchange all that they hold from these positions on (2-opt*).

    The row's length is a position too: the end of the last list. Within one list, nothing changes.
    """

    moved_to: int = state(0)

    def moves_at(self, site: int) -> int:
        return len(self.values) - self._end_of_list(site)

    def move_at(self, site: int, index: int) -> Pair:
        return site, min(self._end_of_list(site) + 1 + index, len(self.values))

    def random_move(self, rng: Rng) -> Pair:
        first, second = self._an_item(rng), rng.below(len(self.values) + 1)
        return min(first, second), max(first, second)

    def make(self, move: Pair) -> None:
        (first, second), values = move, self.values
        first_end, second_end = self._end_of_list(first), self._end_of_list(second)
        self.moved_to = second
        if first_end < second:
            self.moved_to = second_end - (first_end - first)
            _rotate(values, first, first_end, second_end)
            _rotate(values, first, first + second - first_end, self.moved_to)

    def unmake(self, move: Pair) -> None:
        self.make((move[0], self.moved_to))

    def dropped(self, move: Pair, out: Array) -> int:
        out[0] = self._link(move[0])
        return 1


@helper(inline=False)
def _reverse(values: Array, start: int, end: int) -> None:
    for offset in range((end - start) // 2):
        left, right = start + offset, end - 1 - offset
        values[left], values[right] = values[right], values[left]


@helper
def _rotate(values: Array, start: int, middle: int, end: int) -> None:
    """The stretches before and from `middle` change places."""
    _reverse(values, start, middle)
    _reverse(values, middle, end)
    _reverse(values, start, end)
