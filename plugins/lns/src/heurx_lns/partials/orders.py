"""Lists, and permutations as one list."""

from heurx import LEFT_OUT, NO_ELEMENT, REMOVED, Array, Rng, compiled, helper

from .evaluated import Evaluated

_MOST_PLACES = 200


@compiled
class EvaluatedLists(Evaluated):
    """A removed element waits at the end of the shortest list, or among those that are left out."""

    items: int
    optional: bool
    positions: Array
    followed: Array
    """What each element came after when the trial began. That place is always among those tried."""

    def elements(self) -> int:
        return self.items

    def list_of(self, element: int) -> int:
        return REMOVED if self.out[element] else self._list_at(self.positions[element])

    def before(self, element: int) -> int:
        return self._item_at(self.positions[element] - 1)

    def after(self, element: int) -> int:
        return self._item_at(self.positions[element] + 1)

    @helper(inline=False)
    def length(self, number: int) -> int:
        start = end = self._start_of(number)
        while self._item_at(end) != NO_ELEMENT:
            end += 1
        return end - start

    def lists_in_use(self) -> int:
        used = 0
        for position in range(len(self.row)):
            used += self.row[position] < self.items and self._item_at(position - 1) == NO_ELEMENT
        return used

    @helper(inline=False)
    def remove(self, element: int) -> None:
        shortest, length, target = len(self.row) + 1, 0, len(self.row)
        for position in range(0 if self.optional else len(self.row) + 1):
            if self._item_at(position) != NO_ELEMENT:
                length += not self.out[self.row[position]]
            else:
                shortest, target, length = min(length, shortest), position if length < shortest else target, 0
        self.out[element], self.known = True, False
        self._move(element, target - (target > self.positions[element]))

    @helper(inline=False)
    def cheapest(self, element: int, blink: float, rng: Rng) -> tuple[float, int, int]:
        self._start_pricing(element)
        parked, size, best = self.positions[element], len(self.row), -1
        for position in range(size):
            self._move(element, position)
            earlier = self._item_at(position - 1)
            # Behind a waiting element is no place of its own, nor is the order of what is left out.
            repeated = earlier != NO_ELEMENT and (self.out[earlier] or self._is_left_out(position))
            wanted = size <= _MOST_PLACES or best < 0 or rng.below(size) < _MOST_PLACES
            if not repeated and (wanted or self._was_behind(element, earlier)) and self._try(blink, rng):
                best = position
        self._move(element, max(best, 0))
        number, predecessor = self._list_at(best) if best >= 0 else REMOVED, self._item_at(best - 1)
        self._move(element, parked)
        return self.least, number, predecessor

    @helper(inline=False)
    def insert(self, element: int, number: int, predecessor: int) -> None:
        target = self._start_of(number) if predecessor == NO_ELEMENT else self.positions[predecessor] + 1
        self._move(element, target - (target > self.positions[element]))
        self.out[element], self.known, self.priced = False, self.priced == element, -1

    def _index(self) -> None:
        for position in range(len(self.row)):
            self.positions[self.row[position]] = position
            if self.row[position] < self.items:
                self.followed[self.row[position]] = self._item_at(position - 1)

    def _was_behind(self, element: int, earlier: int) -> bool:
        return bool(self.followed[element] == earlier)

    def _is_left_out(self, position: int) -> bool:
        return self.optional and self._list_at(position) == LEFT_OUT

    def _item_at(self, position: int) -> int:
        within = 0 <= position < len(self.row)
        return int(self.row[position]) if within and self.row[position] < self.items else NO_ELEMENT

    @helper(inline=False)
    def _list_at(self, position: int) -> int:
        number = 0
        for separator in range(self.items, len(self.row)):
            number += self.positions[separator] < position
        return LEFT_OUT if self.optional and number == len(self.row) - self.items else number

    @helper(inline=False)
    def _start_of(self, number: int) -> int:
        position, separators = 0, len(self.row) - self.items if number == LEFT_OUT else number
        while separators:
            separators -= self.row[position] >= self.items
            position += 1
        return position

    @helper(inline=False)
    def _move(self, element: int, target: int) -> None:
        position = self.positions[element]
        while position != target:
            beside = position + (1 if target > position else -1)
            self.row[position] = self.row[beside]
            self.positions[self.row[position]], position = position, beside
        self.row[target], self.positions[element] = element, target
