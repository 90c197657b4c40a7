"""A candidate list of exchanges, for searches that price every move."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from heurx import Array, InputError, Rng, Run, Scene, compiled, component, helper, option, state

from ..solution.sides import IN
from .base import Pair, PairMoves
from .estimates import estimates_for
from .move_filter import MoveFilter, filter_for

MAX_CORE = 5_000


@component
class Shortlist:
    """The few dozen most promising moves of `exchange`, found by a vectorised screen of them all.

    If one of them gives a packing that fits and is the best so far, it alone is offered. Every exchange
    that is screened counts as an evaluation.
    """

    roles: ClassVar[Mapping[str, str]] = {"overload": "penalise"}

    method = "a candidate list of screened exchanges"

    drops: int = option(
        20, "How many items to drop the list holds.", minimum=1, maximum=MAX_CORE, tune=(5, 60)
    )

    def build(self, scene: Scene) -> PairMoves:
        packing, model = scene.part("overload"), scene.instance.model
        if len(model.core) > MAX_CORE:
            raise InputError(
                f"shortlist cannot screen a core of {len(model.core):,} items",
                f"set problem.core to at most {MAX_CORE:,}, or use the neighbourhood exchange",
            )
        slots = np.append(model.core, model.nothing).astype(np.int64)
        move_filter = filter_for(estimates_for(model, packing.guide, slots), slots, self.drops)
        return _Shortlist(packing, scene.run, move_filter, np.zeros(len(model.core), np.int8))


@compiled
class _Shortlist(PairMoves):
    run: Run
    move_filter: MoveFilter
    listed_core: Array
    listed_profit: float = state(math.nan)
    listed_at: int = state(-1)
    offered: int = state(0)
    turn: int = state(0)

    def random_move(self, rng: Rng) -> Pair:
        """A new best that was turned down is not insisted on, or the search could never move again."""
        move = self.move_at(0, rng.below(self.moves_at(0)))
        self.offered = self.move_filter.count
        return move

    def sites(self) -> int:
        return 1

    def moves_at(self, site: int) -> int:
        if self.listed_at != self.packing.changes and self._has_moved():
            self._list()
        return self.offered

    def move_at(self, site: int, index: int) -> Pair:
        self.moves_at(site)
        return self.move_filter.pairs[index, 0], self.move_filter.pairs[index, 1]

    @helper(inline=False, unchecked=True)
    def _has_moved(self) -> bool:
        """A move that is made and taken back, as when its delta is checked, must leave the list as it is."""
        packing, moved = self.packing, self.packing.profit != self.listed_profit
        for slot in range(len(self.listed_core)):
            value = packing.values[self.move_filter.slots[slot]]
            moved, self.listed_core[slot] = moved | (value != self.listed_core[slot]), value
        self.listed_at, self.listed_profit = packing.changes, packing.profit
        return moved

    @helper(inline=False)
    def _list(self) -> None:
        packing, move_filter, movable = self.packing, self.move_filter, self.packing.movable
        needed = (-self.run.best_objective if self.run.best_violation == 0 else 0.0) - packing.profit
        self.run.spend(move_filter.select(packing.values, packing.room, needed))
        if movable.size() >= len(move_filter.slots):
            self._list_stray()
        if move_filter.count == 0:
            move_filter.note(packing.nothing, packing.nothing)
        self._single_out_record(needed)

    @helper(inline=False)
    def _list_stray(self) -> None:
        """The screen knows only the core, so the strays take turns to have their exchanges listed."""
        packing, movable = self.packing, self.packing.movable
        stray = self._next_stray()
        side = packing.values[stray]
        self.move_filter.note(*self.flip_of(stray))
        for place in range(min(movable.count(1 - side), len(self.move_filter.slots) - 1)):
            partner = movable.item(1 - side, place)
            self.move_filter.note(stray if side == IN else partner, partner if side == IN else stray)

    def _next_stray(self) -> int:
        movable = self.packing.movable
        while True:
            self.turn = (self.turn + 1) % movable.size()
            item = movable.either(self.turn)
            if not self.packing.is_movable[item, 1 - self.packing.values[item]]:
                return item

    def _single_out_record(self, needed: float) -> None:
        packing, pairs, self.offered = self.packing, self.move_filter.pairs, self.move_filter.count
        for index in range(self.move_filter.count):
            drop, add = pairs[index, 0], pairs[index, 1]
            gain = packing.profits[add] - packing.profits[drop]
            if packing.fits_after(drop, add) and gain > needed:
                pairs[index, 0], pairs[index, 1] = pairs[0, 0], pairs[0, 1]
                pairs[0, 0], pairs[0, 1], self.offered, needed = drop, add, 1, gain
