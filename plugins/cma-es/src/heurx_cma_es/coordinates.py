"""The values of a row that can be searched as a vector."""

from typing import NamedTuple

import numpy as np

from heurx import Array, Block, Encoding, Space

REAL, INTEGER, LABEL = 0, 1, 2
_KINDS = {"reals": REAL, "ordered-integers": INTEGER, "integers": LABEL, "bits": LABEL}


def blocks_of(encoding: Encoding) -> list[Block]:
    return encoding.blocks if isinstance(encoding, Space) else [Block(encoding, np.arange(encoding.size))]


def structures_of(encoding: Encoding) -> list[Block]:
    """The blocks, such as permutations, whose values cannot change one at a time."""
    return [block for block in blocks_of(encoding) if block.encoding.name not in _KINDS]


class Coordinates(NamedTuple):
    """A *point* has a number for each of `cells`: reals first, then integers, then labels.

    A value on a log scale is there as its logarithm. Values whose bounds are equal are left out.
    """

    kinds: Array
    cells: Array
    low: Array
    high: Array
    widths: Array
    log_bounds: Array

    def count_of(self, *kinds: int) -> int:
        return int(np.isin(self.kinds, kinds).sum())

    def first(self, count: int) -> "Coordinates":
        return Coordinates(*(field[:count] for field in self))

    def point(self, row: Array) -> Array:
        point, logs = row[self.cells].astype(np.float64), self.log_bounds[:, 0] > 0
        point[logs] = np.log(point[logs])
        return np.asarray(np.clip(point, self.low, self.high))

    def box(self, around: Array) -> tuple[Array, Array]:
        """The bounds; where one is missing, a box of the nominal width near a point."""
        low = np.clip(around - self.widths / 2, self.low, np.maximum(self.low, self.high - self.widths))
        return low, np.minimum(low + self.widths, self.high)

    def random_points(self, count: int, around: Array, generator: np.random.Generator) -> Array:
        low, high = self.box(around)
        whole = self.kinds != REAL
        point = generator.uniform(low, high + whole, (count, len(low)))
        return np.clip(np.where(whole, np.floor(point), point), self.low, self.high)


def coordinates_of(encoding: Encoding) -> Coordinates:
    nothing = (*np.zeros((2, 0), int), *np.zeros((3, 0)), np.zeros((0, 2)))
    parts = [_of_block(block) for block in blocks_of(encoding) if block.encoding.name in _KINDS]
    joined = Coordinates(*map(np.concatenate, zip(nothing, *parts, strict=True)))
    order = np.lexsort((joined.cells, joined.kinds))
    order = order[joined.low[order] < joined.high[order]]
    return Coordinates(*(field[order] for field in joined))


def _of_block(block: Block) -> Coordinates:
    own, size = block.encoding, block.encoding.size
    kinds = np.full(size, _KINDS[own.name])
    if _KINDS[own.name] == LABEL:
        last = np.full(size, getattr(own, "count", 2) - 1.0)
        return Coordinates(kinds, block.cells, np.zeros(size), last, last, block.log_bounds)
    # Even without bounds, a value and its square must stay finite.
    largest = float(np.finfo(own.dtype if _KINDS[own.name] == REAL else np.float64).max) ** 0.45
    low, high, widths = own.low, own.high, own.widths()  # type: ignore[attr-defined]
    low, high = np.maximum(low, np.minimum(-largest, high)), np.minimum(high, np.maximum(largest, low))
    return Coordinates(kinds, block.cells, low, high, np.minimum(widths, high - low), block.log_bounds)
