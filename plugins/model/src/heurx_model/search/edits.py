"""Draws a model's moves, and writes them into its cells."""

import math
from typing import TypeAlias

from heurx import Array, Rng, compiled, helper, state

from .shapes import (
    ACTION,
    BASIC,
    BLOCK,
    BLOCK_LENGTH,
    BLOCK_STRIDE,
    CHAIN,
    CHANGE,
    COPY,
    COUNT,
    FILL,
    FIRST,
    LENGTH,
    REACH,
    RECTANGLE,
    REVERSE,
    SHIFT,
    SIZE,
    STEP,
    STRIDE,
    SWAP,
    TRANSFER,
    TWIN,
    TWIN_COUNT,
)
from .solution import Priced

Edit: TypeAlias = tuple[int, int, int, int]
_MOST_TRIES = 50
_LARGE, _WINDOW, _DRAWS_PER_PLACE = 16384, 256, 4
_FOCUS, _DOUBLINGS = 0.4, 6


@compiled(unchecked=True)
class Edits:
    """A move is (operator, a place, another place or a value, an amount). Pinned cells are passed over.

    Some begin near one of the first `suspected` of the `suspects`: places on which broken rules depend.
    """

    solution: Priced
    operators: Array
    places: Array
    suspects: Array
    suspected: int = state(0)
    tries: int = state(0)
    draws: int = state(0)
    cursor: int = state(0)

    def draw(self, operator: int, rng: Rng) -> Edit:
        """A move that changes something, if a few tries find one; otherwise its place is -1."""
        own = self.operators[operator]
        if own[BASIC] and own[ACTION] == CHANGE and own[SIZE] == len(self.places):
            # Sweeping the cells in turn mixes faster than drawing them.
            self.cursor = here = self.cursor + 1 if self.cursor + 1 < own[SIZE] else 0
            if self._is_free(here):
                return operator, here, self._another(here, own[COUNT], rng), 1
        return self._drawn(operator, rng)

    @helper(unchecked=True, inline=False)
    def _drawn(self, operator: int, rng: Rng) -> Edit:
        own = self.operators[operator]
        for _ in range(_MOST_TRIES if own[SIZE] else 0):
            self.tries += 1
            here = own[FIRST] + self._somewhere(own[SIZE], rng)
            if self.suspected and rng.unit() < _FOCUS:
                reach = (1 << rng.below(_DOUBLINGS)) - 1
                near = self.suspects[rng.below(self.suspected)] + rng.below(2 * reach + 1) - reach
                here = near if 0 <= near - own[FIRST] < own[SIZE] else here
            if not self._is_free(here):
                continue
            if own[ACTION] == CHANGE and not own[TWIN]:
                return operator, here, self._another(here, own[COUNT], rng), 1
            there, amount = self._completed(operator, here, rng)
            if there >= 0:
                return operator, here, there, amount
        return operator, -1, 0, 0

    def write(self, move: Edit) -> None:
        operator, here, there, amount = move
        own = self.operators[operator]
        if here >= 0 and own[ACTION] == CHANGE and not own[TWIN]:
            self.solution.set(self.places[here], there)
        elif here >= 0:
            self._write_compound(operator, here, there, amount)

    def _completed(self, operator: int, here: int, rng: Rng) -> tuple[int, int]:
        """The rest of a move; the first number is negative if the draw has failed."""
        own = self.operators[operator]
        action, count, value = own[ACTION], own[COUNT], self._value(here)
        if action == CHANGE:
            return self._another(here, count, rng), rng.below(own[TWIN_COUNT])
        if action == STEP:
            new = value + (2 * rng.below(2) - 1) * _of_any_size(count // 4, rng)
            return (new if new < count else -1), 1
        room = (
            own[BLOCK_LENGTH] - (here - own[FIRST]) // own[BLOCK_STRIDE] % own[BLOCK_LENGTH]
            if own[BLOCK] > 1
            else 1
        )
        block = 2 + rng.below(own[BLOCK] - 1) if own[BLOCK] > 1 else 1
        if action == FILL:
            return self._another(here, count, rng), min(block, room)
        along, length = (here - own[FIRST]) // own[STRIDE] % own[LENGTH], own[LENGTH]
        low, high = max(0, along - own[REACH]), min(length - 1, along + own[REACH])
        other = low + rng.below(high - low)
        other += other >= along
        there = here + (other - along) * own[STRIDE]
        if self._value(there) == value or not self._is_free(there):
            return -1, 0
        if action == COPY:
            return self._value(there), 1
        if action == CHAIN:
            return there, self._another(there, count, rng)
        if action == TRANSFER:
            most = min(count - 1 - value, self._value(there))
            return (there if most else -1), _of_any_size(max(1, most), rng)
        if action == RECTANGLE:
            step = (room - 1 - rng.below(own[BLOCK_LENGTH])) * own[BLOCK_STRIDE]
            return (there if step and self._value(here + step) != self._value(there + step) else -1), step
        if action == SHIFT:
            return there, min(block, abs(other - along))
        if own[STRIDE] == own[BLOCK_STRIDE]:
            return there, min(block, abs(other - along), length - max(along, other))
        return there, min(block, room)

    @helper(unchecked=True, inline=False)
    def _write_compound(self, operator: int, here: int, there: int, amount: int) -> None:
        own = self.operators[operator]
        action, stride, twin = own[ACTION], own[STRIDE], own[TWIN]
        if action == SWAP:
            for step in range(amount):
                self._swap(here + step * own[BLOCK_STRIDE], there + step * own[BLOCK_STRIDE])
            if twin:
                self._swap(here + twin, there + twin)
        elif action == SHIFT:
            self._rotate(
                min(here, there), abs(there - here) // stride + 1, stride, amount if here < there else -amount
            )
        elif action == REVERSE:
            for step in range((abs(there - here) + 1) // 2):
                self._swap(min(here, there) + step, max(here, there) - step)
        elif action == RECTANGLE:
            self._swap(here, there)
            self._swap(here + amount, there + amount)
        elif action == CHAIN:
            self._put(here, self._value(there))
            self._put(there, amount)
        elif action == TRANSFER:
            self._put(here, self._value(here) + amount)
            self._put(there, self._value(there) - amount)
        elif twin:
            self._put(here, there)
            self._put(here + twin, amount)
        else:
            for step in range(amount):
                self._put(here + step * own[BLOCK_STRIDE], there)

    def _somewhere(self, size: int, rng: Rng) -> int:
        """In a large decision, draws keep to a window that moves along, so that their data stays in cache."""
        if size <= _LARGE:
            return rng.below(size)
        self.draws += 1
        return (self.draws // _DRAWS_PER_PLACE + rng.below(_WINDOW)) % size

    def _rotate(self, first: int, length: int, stride: int, by: int) -> None:
        """Each place takes the value `by` places further on, going round. The idle queue holds a copy."""
        copy = self.solution.state.queue
        for step in range(length):
            copy[step] = self._value(first + step * stride)
        source = by if by >= 0 else by + length
        for step in range(length):
            self._put(first + step * stride, int(copy[source]))
            source = source + 1 if source + 1 < length else 0

    def _swap(self, one: int, other: int) -> None:
        if self._is_free(one) and self._is_free(other):
            value = self._value(one)
            self.solution.set(self.places[one], self._value(other))
            self.solution.set(self.places[other], value)

    def _put(self, place: int, value: int) -> None:
        if self._is_free(place):
            self.solution.set(self.places[place], value)

    def _another(self, place: int, count: int, rng: Rng) -> int:
        value = rng.below(count - 1) if count > 2 else 0
        return value + (value >= self._value(place))

    def _value(self, place: int) -> int:
        return int(self.solution.state.whole[self.places[place]])

    def _is_free(self, place: int) -> bool:
        return bool(self.solution.cells.slot_of[self.places[place]] >= 0)


@helper
def _of_any_size(most: int, rng: Rng) -> int:
    """From 1 to `most`, with each order of magnitude equally likely."""
    return min(most, int(math.pow(most + 1.0, rng.unit())))
