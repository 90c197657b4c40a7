"""Moves on bits. An attribute is a bit with a value: twice its index, plus the value."""

from typing import Any

from heurx.compiler import Array, compiled, in_python
from heurx.encodings.moves.edits import Edits, listed_range
from heurx.protocols.neighbourhood import Move
from heurx.protocols.rng import Rng

_DRAWS_BEFORE_COUNTING = 8


@compiled
class Flips(Edits):
    """`(bit,)`: that bit changes."""

    def sites(self) -> int:
        return len(self.values)

    def moves_at(self, site: int) -> int:
        return 1

    def move_at(self, site: int, index: int) -> Move:
        return (site,)

    def random_move(self, rng: Rng) -> Move:
        return (rng.below(len(self.values)),)

    def make(self, move: Move) -> None:
        self.values[move[0]] ^= 1
        if move[-1] != move[0]:
            self.values[move[-1]] ^= 1

    def cells(self, move: Move, out: Array) -> int:
        count = 1 + int(move[-1] != move[0])
        out[0], out[count - 1] = move[0], move[-1]
        return count

    def added(self, move: Move, out: Array) -> int:
        return self._attributes(move, 1, out)

    def dropped(self, move: Move, out: Array) -> int:
        return self._attributes(move, 0, out)

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        return f"flip {' and '.join(map(instance.label, dict.fromkeys(move)))}"

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return f"x[{instance.label(attribute // 2)}]={attribute % 2}"

    @in_python
    def attributes(self) -> int | None:
        return 2 * len(self.values)

    def _attributes(self, move: Move, change: int, out: Array) -> int:
        for index in range(len(move)):
            out[index] = 2 * move[index] + (int(self.values[move[index]]) ^ change)
        return 1 + int(move[-1] != move[0])


@compiled
class RunFlips(Flips):
    """`(first, last)`: these bits, and all between them, change. The attributes are those of the two ends."""

    longest: int

    def moves_at(self, site: int) -> int:
        return min(self.longest, len(self.values) - site) - 1

    def move_at(self, site: int, index: int) -> Move:
        return site, site + 1 + index

    def random_move(self, rng: Rng) -> Move:
        first = rng.below(len(self.values))
        return first, min(first + 1 + rng.below(self.longest - 1), len(self.values) - 1)

    def make(self, move: Move) -> None:
        for bit in range(move[0], move[1] + 1):
            self.values[bit] ^= 1

    def cells(self, move: Move, out: Array) -> int:
        return listed_range(move[0], move[1], out)

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        return f"flip {instance.label(move[0])} to {instance.label(move[1])}"


@compiled
class Exchanges(Flips):
    """`(one, zero)`: a bit that is 1 and one that is 0 change places.

    When all bits are alike there is no such pair, and a random move is `(bit, bit)`, which flips that bit.
    """

    def moves_at(self, site: int) -> int:
        return self._count(0) if self.values[site] else 0

    def move_at(self, site: int, index: int) -> Move:
        return site, self._nth(0, index)

    def random_move(self, rng: Rng) -> Move:
        values = self.values
        bit = rng.below(len(values))
        other = self._unlike(bit, rng)
        return (bit, other) if values[bit] else (other, bit)

    def _unlike(self, bit: int, rng: Rng) -> int:
        wanted = 1 - int(self.values[bit])
        for _ in range(_DRAWS_BEFORE_COUNTING):
            other = rng.below(len(self.values))
            if self.values[other] == wanted:
                return other
        count = self._count(wanted)
        return self._nth(wanted, rng.below(count)) if count else bit

    def _count(self, value: int) -> int:
        count = 0
        for bit in range(len(self.values)):
            count += int(self.values[bit] == value)
        return count

    def _nth(self, value: int, rank: int) -> int:
        bit = -1
        while rank >= 0:
            bit += 1
            rank -= int(self.values[bit] == value)
        return bit
