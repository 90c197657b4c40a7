"""The textbook move on one item."""

from heurx import Array, Rng, Scene, compiled, component

from .base import Pair, PairMoves, WithinCapacity


@component
class Flip(WithinCapacity):
    """Packs or unpacks any one item."""

    def build(self, scene: Scene) -> PairMoves:
        return _Flips(scene.part("overload"))


@compiled
class _Flips(PairMoves):
    def sites(self) -> int:
        return self.packing.nothing

    def moves_at(self, site: int) -> int:
        return 1

    def move_at(self, site: int, index: int) -> Pair:
        return self.flip_of(site)

    def mutate(self, row: Array, rng: Rng) -> None:
        row[rng.below(len(row))] ^= 1
