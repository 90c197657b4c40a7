"""A flip with a greedy repair, which can trade one item for several."""

import math

import numpy as np

from heurx import Array, Neighbourhood, Rng, Scene, compiled, component, copy_into, helper, in_python, state

from ..solution.loads import is_overloaded
from ..solution.packing import Packing
from ..solution.sides import IN, OUT
from .base import WithinCapacity


@component
class Refill(WithinCapacity):
    """Flips an item, drops the core's costliest until the rest fit, and refills with its least costly."""

    def build(self, scene: Scene) -> Neighbourhood:
        packing, core = scene.part("overload"), scene.instance.model.core
        return _Refills(packing, core, packing.room.copy(), np.zeros(2 * len(core) + 1, np.int32))


@compiled
class _Refills(Neighbourhood):
    """A move is the item to flip. `toggled[:toggles]` is the plan of the move that was looked at last."""

    packing: Packing
    core: Array
    room: Array
    toggled: Array
    toggles: int = state(0)
    gain: float = state(0.0)
    planned_item: int = state(-1)
    planned_at: int = state(-1)

    def random_move(self, rng: Rng) -> int:
        packing = self.packing
        return packing.movable.draw(rng.below(2), rng, packing.nothing)

    def sites(self) -> int:
        return len(self.core) + 1

    def moves_at(self, site: int) -> int:
        return (self.packing.movable.size() - site + len(self.core)) // self.sites()

    def move_at(self, site: int, index: int) -> int:
        return self.packing.movable.either(site + index * self.sites())

    def delta(self, move: int) -> float:
        self._plan(move)
        return self.packing.delta_to(self.gain, self.room) if self.toggles else math.inf

    def apply(self, move: int) -> None:
        self._plan(move)
        for item in self.toggled[: self.toggles]:
            self.packing.toggle(item)
        self.packing.settle()

    def added(self, move: int, out: Array) -> int:
        return self._toggled_from(OUT, move, out)

    def dropped(self, move: int, out: Array) -> int:
        return self._toggled_from(IN, move, out)

    @in_python
    def width(self) -> int:
        return len(self.core) + 1

    @in_python
    def attributes(self) -> int:
        return self.packing.nothing

    @helper(inline=False)
    def _plan(self, flipped: int) -> None:
        packing = self.packing
        if flipped != self.planned_item or packing.changes != self.planned_at:
            self.planned_item, self.planned_at, self.toggles, self.gain = flipped, packing.changes, 0, 0.0
            if flipped != packing.nothing:
                copy_into(self.room, packing.room)
                self._toggle(flipped)
                self._fill(flipped, self._shed(flipped))

    def _shed(self, flipped: int) -> int:
        """Returns the place in the core from which on all packed items were dropped."""
        place, values = len(self.core), self.packing.values
        while place > 0 and is_overloaded(self.room):
            place -= 1
            if values[self.core[place]] and self.core[place] != flipped:
                self._toggle(self.core[place])
        return place

    def _fill(self, flipped: int, shed_from: int) -> None:
        """Items were shed from the end, so those that fit again come up in the reverse order."""
        loads, values, last_shed = self.packing.loads, self.packing.values, self.toggles
        for place, item in enumerate(self.core):
            if item == flipped:
                continue
            was_shed = place >= shed_from and values[item]
            last_shed -= 1 if was_shed else 0
            if loads.fits(item, self.room) and (was_shed or not values[item]):
                loads.put(item, self.room)
                self.gain += self.packing.profits[item]
                if was_shed:
                    self.toggles -= 1
                    self.toggled[last_shed] = self.toggled[self.toggles]
                else:
                    self._note(item)

    def _toggle(self, item: int) -> None:
        packing = self.packing
        if packing.values[item]:
            packing.loads.take(item, self.room)
            self.gain -= packing.profits[item]
        else:
            packing.loads.put(item, self.room)
            self.gain += packing.profits[item]
        self._note(item)

    def _note(self, item: int) -> None:
        self.toggled[self.toggles] = item
        self.toggles += 1

    @helper(inline=False)
    def _toggled_from(self, side: int, move: int, out: Array) -> int:
        self._plan(move)
        count = 0
        for item in self.toggled[: self.toggles]:
            if self.packing.values[item] == side:
                out[count] = item
                count += 1
        return count
