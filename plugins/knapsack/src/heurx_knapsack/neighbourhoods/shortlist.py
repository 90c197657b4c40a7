"""A candidate list of exchanges, for searches that price every move."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from heurx import InputError, Run, Scene, compiled, component, helper, option, state

from ..solution.sides import IN, OUT
from .base import Pair, PairMoves
from .screens import screen_for
from .sieve import Sieve, sieve_for

MAX_CORE = 5_000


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
        return _Shortlist(
            packing, scene.run, sieve_for(screen_for(model, packing.guide, slots), slots, self.drops)
        )


@compiled
class _Shortlist(PairMoves):
    run: Run
    sieve: Sieve
    listed_at: int = state(-1)

    def sites(self) -> int:
        return 1

    def moves_at(self, site: int) -> int:
        if self.listed_at != self.packing.changes:
            self._list()
        return self.sieve.count

    def move_at(self, site: int, index: int) -> Pair:
        self.moves_at(site)
        return self.sieve.pairs[index, 0], self.sieve.pairs[index, 1]

    @helper(inline=False)
    def _list(self) -> None:
        packing, sieve, movable = self.packing, self.sieve, self.packing.movable
        self.listed_at = packing.changes
        needed = (-self.run.best_objective if self.run.best_violation == 0 else 0.0) - packing.profit
        sieve.sift(packing.values, packing.room, needed)
        if sieve.count == 0 or movable.count(IN) + movable.count(OUT) >= len(sieve.slots):
            # The screen knows only the core, so a start from elsewhere is led back a stray at a time.
            drop, add = self._stray(IN), self._stray(OUT)
            sieve.note(drop, add)
            sieve.note(drop, packing.nothing)
            sieve.note(packing.nothing, add)
        self._single_out_record(needed)

    @helper(inline=False)
    def _stray(self, side: int) -> int:
        packing, count = self.packing, self.packing.movable.count(side)
        for place in range(count):
            item = packing.movable.item(side, (place + packing.changes) % count)
            if not packing.is_movable[item, 1 - side]:
                return item
        return packing.nothing

    def _single_out_record(self, needed: float) -> None:
        packing, sieve = self.packing, self.sieve
        for index in range(sieve.count):
            drop, add = sieve.pairs[index, 0], sieve.pairs[index, 1]
            gain = packing.profits[add] - packing.profits[drop]
            if packing.fits_after(drop, add) and gain > needed:
                sieve.count, needed = 0, gain
                sieve.note(drop, add)
