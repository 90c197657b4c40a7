"""The base of neighbourhoods that change one thing about another."""

from typing import Any

from heurx.compiler import Array, compiled, in_python
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.rng import Rng


@compiled
class Wrapper(Neighbourhood):
    """Passes everything on to `inner`."""

    inner: Neighbourhood

    def delta(self, move: Move) -> float:
        return self.inner.delta(move)

    def apply(self, move: Move) -> None:
        self.inner.apply(move)

    def random_move(self, rng: Rng) -> Move:
        return self.inner.random_move(rng)

    def sites(self) -> int:
        return self.inner.sites()

    def moves_at(self, site: int) -> int:
        return self.inner.moves_at(site)

    def move_at(self, site: int, index: int) -> Move:
        return self.inner.move_at(site, index)

    def touched(self, move: Move, out: Array) -> int:
        return self.inner.touched(move, out)

    def added(self, move: Move, out: Array) -> int:
        return self.inner.added(move, out)

    def dropped(self, move: Move, out: Array) -> int:
        return self.inner.dropped(move, out)

    def mutate(self, row: Array, rng: Rng) -> None:
        self.inner.mutate(row, rng)

    @in_python
    def width(self) -> int:
        return self.inner.width()

    @in_python
    def attributes(self) -> int | None:
        return self.inner.attributes()

    @in_python
    def offers(self, ability: str) -> bool:
        return self.inner.offers(ability)

    @in_python
    def has_delta(self, move: Move) -> bool:
        return self.inner.has_delta(move)

    @in_python
    def describe(self, move: Move, instance: Any) -> str:
        return self.inner.describe(move, instance)

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return self.inner.describe_attribute(attribute, instance)

    @in_python
    def blame(self, move: Move, reported: float, old: float, new: float) -> None:
        """A wrapper that the user chose answers for itself; one that heurx put on passes the blame inward."""
        if "chosen_as" in vars(self):
            Neighbourhood.blame(self, move, reported, old, new)
        self.inner.blame(move, reported, old, new)
