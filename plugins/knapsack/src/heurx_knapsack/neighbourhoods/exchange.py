"""One item out and one in, among all items or in the core."""

from heurx import Rng, Scene, compiled, component, option

from ..solution.sides import IN, OUT, Sides
from .base import Pair, PairMoves, WithinCapacity

_FLIPS = "The share of drawn moves that only drop an item or only add one."


@component
class Swap(WithinCapacity):
    """Exchanges any packed item for any unpacked one, or drops or adds one alone."""

    flips: float = option(0.2, _FLIPS, minimum=0, maximum=1, tune=(0.02, 0.6))

    def build(self, scene: Scene) -> PairMoves:
        packing = scene.part("overload")
        return _Exchanges(packing, packing.everything, self.flips, packing.nothing + 1)


@component
class Exchange(WithinCapacity):
    """As `swap`, but only on the core, and on items that are not where the relaxation puts them."""

    flips: float = option(0.1, _FLIPS, minimum=0, maximum=1, tune=(0.02, 0.6))

    def build(self, scene: Scene) -> PairMoves:
        packing = scene.part("overload")
        return _Exchanges(packing, packing.movable, self.flips, len(scene.instance.model.core) + 1)


@compiled
class _Exchanges(PairMoves):
    """The items to drop, `nothing` first, are dealt out to the sites in turn."""

    sides: Sides
    flips: float
    site_count: int

    def random_move(self, rng: Rng) -> Pair:
        nothing, kind = self.packing.nothing, rng.unit()
        drop = nothing if kind < self.flips / 2 else self.sides.draw(IN, rng, nothing)
        add = nothing if self.flips / 2 <= kind < self.flips else self.sides.draw(OUT, rng, nothing)
        return drop, add

    def sites(self) -> int:
        return self.site_count

    def moves_at(self, site: int) -> int:
        drops = (self.sides.count(IN) - site + self.site_count) // self.site_count
        return drops * (self.sides.count(OUT) + 1) - (site == 0)

    def move_at(self, site: int, index: int) -> Pair:
        index, adds = index + (site == 0), self.sides.count(OUT) + 1
        if index >= adds:
            site, index = site + index // adds * self.site_count, index % adds
        return self._nothing_or(IN, site), self._nothing_or(OUT, index)

    def _nothing_or(self, side: int, place: int) -> int:
        return self.sides.item(side, place - 1) if place else self.packing.nothing
