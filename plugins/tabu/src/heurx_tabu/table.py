"""A number for each attribute: a plain matrix where that fits, and a hash table where it would not."""

import numpy as np

from heurx import Array, compiled, helper, signed, state

_LARGEST_MATRIX = 1 << 18
_BUCKET = 4


@helper
def scrambled(key: int) -> int:
    """A non-negative integer that looks random, but is fixed by `key`."""
    mixed = (np.uint64(key) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return signed((mixed ^ (mixed >> np.uint64(32))) >> np.uint64(1))


@compiled
class Table:
    """Rows of (key, number), 0 for a key that is absent. A full bucket gives up its smallest number.

    Clearing only moves the `zero` past all that is stored.
    """

    rows: Array
    hashed: bool
    zero: int = state(0)
    highest: int = state(0)

    def get(self, key: int) -> int:
        if not self.hashed:
            return max(0, int(self.rows[key, 1]) - self.zero)
        first, number = self._bucket(key), 0
        for row in range(first, first + _BUCKET):
            number += self.rows[row, 1] * (self.rows[row, 0] == key)
        return max(0, number - self.zero)

    def put(self, key: int, number: int) -> None:
        chosen = key
        if self.hashed:
            chosen = first = self._bucket(key)
            for row in range(first, first + _BUCKET):
                if self.rows[row, 0] == key:
                    chosen = row
                    break
                chosen = row if self.rows[row, 1] < self.rows[chosen, 1] else chosen
        self.rows[chosen, 0], self.rows[chosen, 1] = key, self.zero + number
        self.highest = max(self.highest, self.zero + number)

    def clear(self) -> None:
        self.zero = self.highest

    def _bucket(self, key: int) -> int:
        return scrambled(key) & (len(self.rows) - _BUCKET)


def table_for(attributes: int | None, live: int) -> Table:
    """A table for keys below `attributes`, of which about `live` matter at any one time."""
    if attributes is not None and attributes <= _LARGEST_MATRIX:
        return Table(np.zeros((attributes, 2), np.int64), False)
    return Table(np.zeros((1 << max(10, (2 * live).bit_length()), 2), np.int64), True)
