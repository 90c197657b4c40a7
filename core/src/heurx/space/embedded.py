"""One encoding's moves, made on its block of a longer row."""

from typing import Any

from heurx.compiler import Array, compiled, in_python
from heurx.encodings.moves.edits import Edits
from heurx.protocols.neighbourhood import Move
from heurx.protocols.rng import Rng
from heurx.space.window import Window


@compiled
class Embedded(Edits):
    """`inner` edits a copy of the block. The `count` blocks take turns in the numbering of attributes."""

    inner: Edits
    window: Window
    before: Array
    index: int
    count: int

    def random_move(self, rng: Rng) -> Move:
        return self._current().random_move(rng)

    def mutation(self, rng: Rng) -> Move:
        return self._current().mutation(rng)

    def sites(self) -> int:
        return self.inner.sites()

    def moves_at(self, site: int) -> int:
        return self._current().moves_at(site)

    def move_at(self, site: int, index: int) -> Move:
        return self._current().move_at(site, index)

    def make(self, move: Move) -> None:
        for index in range(len(self.before)):
            self.before[index] = self.values[self.window.cells[index]]
        self._current().make(move)
        self.window.write(self.inner.values, self.values)

    def unmake(self, move: Move) -> None:
        self.inner.unmake(move)
        for index in range(len(self.before)):
            self.values[self.window.cells[index]] = self.before[index]

    def apply(self, move: Move) -> None:
        self._current().apply(move)
        self.window.write(self.inner.values, self.values)

    def learn(self, move: Move, delta: float) -> None:
        self.inner.learn(move, delta)

    def added(self, move: Move, out: Array) -> int:
        return self._renumbered(self._current().added(move, out), out)

    def dropped(self, move: Move, out: Array) -> int:
        return self._renumbered(self._current().dropped(move, out), out)

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        self.make(move)
        after = instance.export(self.values)
        self.unmake(move)
        before = instance.export(self.values)
        return ", ".join(f"{name} to {value!r:.40}" for name, value in after.items() if value != before[name])

    @in_python
    def width(self) -> int:
        return self.inner.width()

    @in_python
    def attributes(self) -> int | None:
        own = self.inner.attributes()
        return own and own * self.count

    @in_python
    def offers(self, ability: str) -> bool:
        return ability != "touched" and self.inner.offers(ability)

    def _current(self) -> Edits:
        self.window.read(self.values, self.inner.values)
        return self.inner

    def _renumbered(self, count: int, out: Array) -> int:
        for index in range(count):
            out[index] = out[index] * self.count + self.index
        return count
