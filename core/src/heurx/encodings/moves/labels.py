"""Moves on integers. An attribute is an index with a value."""

from typing import Any

from heurx.compiler import Array, compiled, in_python, state
from heurx.encodings.moves.edits import Edits

Pair = tuple[int, int]


@compiled
class Changes(Edits):
    """`(index, value)`: one of the values becomes any other below `count`."""

    count: int
    replaced: int = state(0)

    def sites(self) -> int:
        return len(self.values)

    def moves_at(self, site: int) -> int:
        return self.count - 1

    def move_at(self, site: int, index: int) -> Pair:
        return site, (int(self.values[site]) + 1 + index) % self.count

    def make(self, move: Pair) -> None:
        self.replaced = self.values[move[0]]
        self.values[move[0]] = move[1]

    def unmake(self, move: Pair) -> None:
        self.values[move[0]] = self.replaced

    def cells(self, move: Pair, out: Array) -> int:
        out[0] = move[0]
        return 1

    def added(self, move: Pair, out: Array) -> int:
        out[0] = move[0] * self.count + move[1]
        return 1

    def dropped(self, move: Pair, out: Array) -> int:
        out[0] = move[0] * self.count + int(self.values[move[0]])
        return 1

    @in_python
    def describe(self, move: Pair, instance: Any) -> str:
        return f"set x[{move[0]}] to {move[1]}"

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return f"x[{attribute // self.count}]={attribute % self.count}"

    @in_python
    def attributes(self) -> int | None:
        return len(self.values) * self.count
