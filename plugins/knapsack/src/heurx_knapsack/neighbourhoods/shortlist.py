"""A candidate list of exchanges, for searches that price every move."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from heurx import Array, InputError, Rng, Run, Scene, compiled, component, helper, option, state

from ..solution.sides import IN, OUT
from .base import Pair, PairMoves
from .screens import CLOSED, Screen, screen_for

MAX_CORE = 5_000
_MOVES_PER_DROP = 16


@component
class Shortlist:
    """The few dozen most promising moves of `exchange`, found by a vectorised screen of them all.

    If one of them gives a packing that fits and is the best so far, it alone is offered.
    """

    roles: ClassVar[Mapping[str, str]] = {"overload": "penalise"}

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
        screen = screen_for(model, packing.guide, slots)
        pairs = np.zeros((_MOVES_PER_DROP * self.drops + 3 * len(slots), 2), np.int64)
        best_scores = np.zeros_like(screen.drop_scores)
        return _Shortlist(packing, scene.run, screen, slots, self.drops, slots.copy(), best_scores, pairs)


@compiled
class _Shortlist(PairMoves):
    run: Run
    screen: Screen
    slots: Array
    wanted: int
    droppable: Array
    best_scores: Array
    pairs: Array
    listed: int = state(0)
    listed_at: int = state(-1)

    def sites(self) -> int:
        return 1

    def moves_at(self, site: int) -> int:
        if self.listed_at != self.packing.changes:
            self._list()
        return self.listed

    def move_at(self, site: int, index: int) -> Pair:
        self.moves_at(site)
        return self.pairs[index, 0], self.pairs[index, 1]

    def random_move(self, rng: Rng) -> Pair:
        return self.move_at(0, rng.below(self.moves_at(0)))

    @helper(inline=False)
    def _list(self) -> None:
        self.listed, self.listed_at = 0, self.packing.changes
        self._list_stray()
        drops = self._screen()
        threshold = _smallest(self.best_scores[:drops], min(self.wanted, drops))
        for index in range(drops):
            if self.best_scores[index] <= threshold:
                self._list_below(self.droppable[index], threshold)
        self._single_out_record()

    @helper(unchecked=True, inline=False)
    def _screen(self) -> int:
        """Find the best score of each item that can be dropped, and count those."""
        screen, slots, values, drops = self.screen, self.slots, self.packing.values, 0
        screen.prepare(self.packing.room)
        for slot in range(len(slots) - 1):
            is_packed = values[slots[slot]]
            self.droppable[drops] = slot
            drops += is_packed
            screen.add_scores[slot] += CLOSED * is_packed
        self.droppable[drops] = len(slots) - 1
        for index in range(drops + 1):
            self.best_scores[index] = self._best_score(self.droppable[index])
        return drops + 1

    @helper(unchecked=True, fastmath=True)
    def _best_score(self, drop: int) -> float:
        screen = self.screen
        best = screen.score(drop, 0)
        for add in range(len(self.slots)):
            best = min(best, screen.score(drop, add))
        return best

    @helper(unchecked=True)
    def _list_below(self, drop: int, threshold: float) -> None:
        screen, slots, pairs, listed = self.screen, self.slots, self.pairs, self.listed
        if listed + len(slots) <= len(pairs):
            for add in range(len(slots)):
                if screen.score(drop, add) <= threshold:
                    pairs[listed, 0], pairs[listed, 1] = slots[drop], slots[add]
                    listed += 1
            self.listed = listed

    def _list_stray(self) -> None:
        """The screen knows only the core, so a start from elsewhere is led back one item at a time."""
        packing, movable = self.packing, self.packing.movable
        if movable.count(IN) + movable.count(OUT) >= len(self.slots):
            for side in (OUT, IN):
                for place in range(movable.count(side)):
                    if not packing.is_movable[movable.item(side, place), 1 - side]:
                        self.pairs[self.listed, 0], self.pairs[self.listed, 1] = self.flip_of(
                            movable.item(side, place)
                        )
                        self.listed += 1
                        break
            if self.listed == 2:
                self.pairs[2, 0], self.pairs[2, 1] = self.pairs[1, 0], self.pairs[0, 1]
                self.listed = 3

    def _single_out_record(self) -> None:
        packing, pairs = self.packing, self.pairs
        needed = -self.run.best_objective - packing.profit if self.run.best_violation == 0 else -np.inf
        for index in range(self.listed):
            drop, add = pairs[index, 0], pairs[index, 1]
            gain = packing.profits[add] - packing.profits[drop]
            if packing.fits_after(drop, add) and gain > needed:
                pairs[0, 0], pairs[0, 1], self.listed, needed = drop, add, 1, gain


@helper(unchecked=True, inline=False)
def _smallest(values: Array, rank: int) -> float:
    """The value of this rank, from 1. Counting has no branches, and so beats sorting on so few."""
    found = values[0]
    best_below = -1
    for value in values:
        below = 0
        for index in range(len(values)):
            below += values[index] < value
        if best_below < below < rank:
            found, best_below = value, below
    return found  # type: ignore[no-any-return]
