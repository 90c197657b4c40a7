"""A tour whose long reversals cost about the square root of its size (Fredman et al. 1995).

`values` is cut into blocks, which form a ring and can each be read either way. A reversal splits the blocks
at its ends and turns those between. When no block is spare, the tour is written out afresh.
"""

import math

import numpy as np

from heurx import Array, compiled, copy_into, helper, signed, state

from .metrics import FORWARD
from .tour import Tour

# A block runs from slot FIRST to slot LAST of `values` in steps of STEP, and its first city has place START.
_FIRST, _LAST, _STEP, _START, _AFTER, _BEFORE = range(6)
_BLOCKS_PER_ROOT = 6


@compiled(unchecked=True)
class TwoLevelTour(Tour):
    """`position` gives a city's slot in `values`, and `block_of` a slot's block."""

    block_of: Array
    blocks: Array
    scratch: Array
    block_size: int
    used: int = state(0)

    def place(self, city: int) -> int:
        slot, blocks = self.position[np.uint64(city)], self.blocks
        block = self.block_of[np.uint64(slot)]
        return self._wrapped(blocks[block, _START] + (slot - blocks[block, _FIRST]) * blocks[block, _STEP])

    def beside(self, city: int, steps: int) -> int:
        slot, blocks = self.position[np.uint64(city)], self.blocks
        block, rise = self.block_of[np.uint64(slot)], steps * self.heading
        target = slot + rise * blocks[block, _STEP]
        if (target - blocks[block, _FIRST]) * (target - blocks[block, _LAST]) > 0:
            target = self._slot_from(block, (target - blocks[block, _FIRST]) * blocks[block, _STEP])
        return signed(self.values[np.uint64(target)])

    @helper(inline=False)
    def refresh(self) -> None:
        size, blocks = self.size(), self.blocks
        self.used = count = (size + self.block_size - 1) // self.block_size
        for block in range(count):
            first, last = block * self.block_size, min(size, (block + 1) * self.block_size) - 1
            blocks[block, _FIRST], blocks[block, _LAST] = first, last
            blocks[block, _STEP], blocks[block, _START] = 1, first
            self._link(block, (block + 1) % count)
            self._claim(block)
        self._index()

    @helper(inline=False)
    def store(self, row: Array) -> None:
        blocks, block, place = self.blocks, 0, 0
        forward = self.heading == FORWARD
        for _ in range(self.used):
            first, step = blocks[block, _FIRST if forward else _LAST], blocks[block, _STEP] * self.heading
            for offset in range(self._length(block)):
                row[place + offset] = self.values[first + offset * step]
            block, place = blocks[block, _AFTER if forward else _BEFORE], place + self._length(block)

    def _reverse(self, first: int, last: int) -> None:
        if self.used + 2 > len(self.blocks):
            self._rewrite()
        length = self.steps(first, last, FORWARD) + 1
        turn_rest = 2 * length > self.size()
        if turn_rest:
            first, last, length = self.next(last), self.previous(first), self.size() - length
        if length > 1:
            low, high = (first, last) if self.heading == FORWARD else (last, first)
            self._reverse_slots(self.position[low], self.position[high], length)
        if turn_rest:
            self.heading = -self.heading

    def _reverse_slots(self, low: int, high: int, length: int) -> None:
        if self.block_of[low] == self.block_of[high] and abs(high - low) + 1 == length:
            self._reverse_places(min(low, high), max(low, high))
            self.work += length
        else:
            self._split(low, _FIRST)
            self._split(high, _LAST)
            self._turn(self.block_of[low], self.block_of[high])

    @helper(unchecked=True, inline=False)
    def _split(self, slot: int, end: int) -> None:
        """Make a slot the FIRST or LAST of its block. The smaller part becomes a new block."""
        blocks, old, new = self.blocks, self.block_of[slot], self.used
        if blocks[old, end] == slot:
            return
        self.used += 1
        copy_into(blocks[new], blocks[old])
        step = blocks[old, _STEP]
        cut = slot if end == _FIRST else slot + step
        ahead = (cut - blocks[old, _FIRST]) * step
        front, back = (new, signed(old)) if 2 * ahead < self._length(old) else (signed(old), new)
        before, after = blocks[old, _BEFORE], blocks[old, _AFTER]
        blocks[front, _LAST], blocks[back, _FIRST] = cut - step, cut
        blocks[back, _START] = self._wrapped(blocks[front, _START] + ahead)
        self._link(back if before == old else before, front)
        self._link(front, back)
        self._link(back, front if after == old else after)
        self._claim(new)

    def _turn(self, first: int, last: int) -> None:
        blocks = self.blocks
        behind, beyond = signed(blocks[first, _BEFORE]), blocks[last, _AFTER]
        block, start = last, signed(blocks[first, _START])
        while behind != first:
            earlier = blocks[block, _BEFORE]
            blocks[block, _FIRST], blocks[block, _LAST] = blocks[block, _LAST], blocks[block, _FIRST]
            blocks[block, _STEP], blocks[block, _START] = -blocks[block, _STEP], start
            self._link(behind, block)
            behind, block, start = block, earlier, self._wrapped(start + self._length(block))
        self._link(first, beyond)

    @helper(unchecked=True, inline=False)
    def _slot_from(self, block: int, offset: int) -> int:
        """The slot of the city so many places from the block's first."""
        blocks = self.blocks
        while offset < 0:
            block = blocks[block, _BEFORE]
            offset += self._length(block)
        while offset >= self._length(block):
            block, offset = blocks[block, _AFTER], offset - self._length(block)
        return int(blocks[block, _FIRST] + offset * blocks[block, _STEP])

    @helper(inline=False)
    def _rewrite(self) -> None:
        """The tour stays the same, so the journal stays good."""
        reversals = self.reversals
        self.store(self.scratch)
        self.load(self.scratch)
        self.reversals = reversals

    def _claim(self, block: int) -> None:
        low = min(self.blocks[block, _FIRST], self.blocks[block, _LAST])
        for slot in range(low, low + self._length(block)):
            self.block_of[np.uint64(slot)] = block

    def _link(self, block: int, after: int) -> None:
        self.blocks[block, _AFTER], self.blocks[after, _BEFORE] = after, block

    def _length(self, block: int) -> int:
        return int(abs(self.blocks[block, _LAST] - self.blocks[block, _FIRST]) + 1)

    def _wrapped(self, place: int) -> int:
        return place - self.size() if place >= self.size() else place


def two_level(tour: Tour) -> TwoLevelTour:
    """A two-level tour that takes over a new tour's arrays. It must be loaded before it is used."""
    size, root = len(tour.values), math.isqrt(len(tour.values))
    block_of, blocks = np.zeros(size, np.uint16), np.zeros((_BLOCKS_PER_ROOT * root + 4, 6), np.int32)
    arrays = tour.values, tour.position, tour.metric, tour.symmetric, tour.journal
    return TwoLevelTour(*arrays, block_of, blocks, tour.values.copy(), root)
