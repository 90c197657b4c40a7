"""The encodings of core."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import attrs
import numpy as np
import numpy.typing as npt

from heurx.compiler import Array
from heurx.encodings import random
from heurx.engine.scene import Scene
from heurx.errors import InputError
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.greedy import Genes

MOST_VALUES = 100_000_000


def _size(size: Any) -> int:
    if isinstance(size, bool) or not isinstance(size, int | np.integer) or not 0 <= size <= MOST_VALUES:
        raise InputError(
            f"the size of an encoding cannot be {size!r:.60}",
            f"give the number of values in a solution, at most {MOST_VALUES:,}",
        )
    return int(size)


def _count(count: Any) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_VALUES:
        raise InputError(
            f"the count of Integers cannot be {count!r:.60}",
            f"give the number of values that each can take, from 1 to {MOST_VALUES:,}",
        )
    return int(count)


@attrs.frozen
class Permutation(Encoding):
    """An order of 0 to `size` - 1."""

    name: ClassVar[str] = "permutation"
    dtype = np.int32
    size: int = attrs.field(converter=_size)

    def row(self) -> Array:
        return np.arange(self.size, dtype=self.dtype)

    def fault(self, row: Array) -> str | None:
        missing = np.flatnonzero(~np.isin(np.arange(self.size), row))
        return f"{missing[0]} is missing from the permutation" if len(missing) else None

    def genes(self, scene: Scene) -> Genes:
        return random.RandomPermutation().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        """Whether position, precedence or adjacency matters is unknown, so there is a move for each."""
        return {"construction": "random", "neighbourhood": "swap,insert,reverse"}


@attrs.frozen
class Bits(Encoding):
    """`size` values, each 0 or 1."""

    name: ClassVar[str] = "bits"
    dtype = np.int8
    size: int = attrs.field(converter=_size)

    def fault(self, row: Array) -> str | None:
        wrong = row[(row != 0) & (row != 1)]
        return f"{wrong[0]} is not 0 or 1" if len(wrong) else None

    def genes(self, scene: Scene) -> Genes:
        return random.RandomBits().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "flip:0.7,exchange:0.3"}


@attrs.frozen
class Integers(Encoding):
    """`size` values, each from 0 to `count` - 1: colours, machines or other labels that have no order."""

    name: ClassVar[str] = "integers"
    dtype = np.int32
    size: int = attrs.field(converter=_size)
    count: int = attrs.field(converter=_count)

    def fault(self, row: Array) -> str | None:
        wrong = row[~((row >= 0) & (row < self.count) & (row == np.floor(row)))]
        return f"{wrong[0]} is not a whole number from 0 to {self.count - 1}" if len(wrong) else None

    def genes(self, scene: Scene) -> Genes:
        return random.RandomIntegers().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "change"}


class Reals(Encoding):
    """`size` numbers between `low` and `high`, which are each one number or one for every value.

    `Reals(3, -5, 5)`, `Reals(low=[0, 10], high=[1, 20])`, or `Reals(3)` for no bounds.
    """

    name: ClassVar[str] = "reals"

    def __init__(
        self,
        size: int | None = None,
        low: npt.ArrayLike = -np.inf,
        high: npt.ArrayLike = np.inf,
        dtype: npt.DTypeLike = np.float64,
    ) -> None:
        lows, highs = _numbers(low, "low"), _numbers(high, "high")
        if isinstance(size, Iterable) or (size is None and lows.ndim == highs.ndim == 0):
            raise InputError(
                f"the size of Reals cannot be {size!r:.60}",
                "write Reals(3, -5, 5), or Reals(low=[0, 10], high=[1, 20])",
            )
        self.size = _size(max(lows.size, highs.size) if size is None else size)
        self.dtype = np.dtype(dtype)
        self.low, self.high = self._for_each(lows, "low"), self._for_each(highs, "high")
        for index in np.flatnonzero(~(self.low <= self.high) | (self.low == np.inf) | (self.high == -np.inf)):
            raise InputError(
                f"value {index} cannot lie between {self.low[index]} and {self.high[index]}",
                "give low first, then high",
            )

    def __repr__(self) -> str:
        low, high = (ends[0] if len(set(ends)) == 1 else ends.tolist() for ends in (self.low, self.high))
        return f"Reals({self.size}, {low}, {high})"

    def row(self) -> Array:
        return np.array(np.clip(0, self.low, self.high), self.dtype)

    def fault(self, row: Array) -> str | None:
        for index in np.flatnonzero(~(np.isfinite(row) & (row >= self.low) & (row <= self.high))):
            return f"value {index} is {row[index]}, not between {self.low[index]} and {self.high[index]}"
        return None

    def widths(self) -> Array:
        """The distance between each value's bounds; 1 where there is none to go by."""
        with np.errstate(over="ignore"):
            return np.asarray(np.nan_to_num(self.high - self.low, posinf=1.0))

    def genes(self, scene: Scene) -> Genes:
        return random.RandomReals().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "step,direction"}

    def _for_each(self, bounds: Array, name: str) -> Array:
        if bounds.shape not in ((), (self.size,)):
            raise InputError(
                f"{name} has the shape {bounds.shape}, but there are {self.size} values",
                "give one bound for all values, or one for each",
            )
        # Rounded as the values will be, so that one clipped to its bound is within it.
        return np.full(self.size, bounds, self.dtype).astype(np.float64)


def _numbers(bounds: npt.ArrayLike, name: str) -> Array:
    try:
        return np.asarray(bounds, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} cannot be {bounds!r:.60}", "give a number, or a list of them") from None
