"""The encodings of core."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import attrs
import numpy as np
import numpy.typing as npt

from heurx.compiler import Array
from heurx.encodings import bounds, random
from heurx.encodings.bounds import LARGEST_WHOLE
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
        return {"construction": "random", "neighbourhood": "flip:0.5,exchange:0.25,flip-run:0.25"}


@attrs.frozen(init=False)
class Integers(Encoding):
    """`size` values, each from 0 to `count` - 1: colours, machines or other labels that have no order.

    `Integers(size, low=-5, high=5)` gives `OrderedIntegers` instead.
    """

    name: ClassVar[str] = "integers"
    dtype = np.int32
    size: int = attrs.field(converter=_size)
    count: int = attrs.field(converter=_count)

    def __new__(cls, *given: Any, **named: Any) -> Any:
        if len(given) < 3 and not {"low", "high"} & named.keys():
            return super().__new__(cls)
        if "count" in named or len(given) == 2:
            raise InputError(
                "Integers takes a count or bounds, not both",
                "write Integers(n, count) for labels, or Integers(n, low=-5, high=5) for amounts",
            )
        return OrderedIntegers(*given, **named)

    def __init__(
        self, size: Any = None, count: Any = None, *ends: Any, low: Any = None, high: Any = None
    ) -> None:
        self.__attrs_init__(size, count)

    def fault(self, row: Array) -> str | None:
        wrong = row[~((row >= 0) & (row < self.count) & (row == np.floor(row)))]
        return f"{wrong[0]} is not a whole number from 0 to {self.count - 1}" if len(wrong) else None

    def genes(self, scene: Scene) -> Genes:
        return random.RandomIntegers().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "change"}


class _Bounded(Encoding):
    def __init__(self, size: int | None, low: Any, high: Any, example: str, dtype: Any = np.float64) -> None:
        lows, highs = bounds.read_bounds(low, "low"), bounds.read_bounds(high, "high")
        if isinstance(size, Iterable) or (size is None and lows.ndim == highs.ndim == 0):
            raise InputError(
                f"the size of {example.partition('(')[0]} cannot be {size!r:.60}", f"write {example}"
            )
        self.size = _size(max(lows.size, highs.size) if size is None else size)
        self.low = bounds.for_each(lows, "low", self.size, dtype)
        self.high = bounds.for_each(highs, "high", self.size, dtype)
        bounds.refuse_empty(self.low, self.high)

    def row(self) -> Array:
        return np.array(np.clip(0, self.low, self.high), self.dtype)

    def fault(self, row: Array) -> str | None:
        for index in np.flatnonzero(~(np.isfinite(row) & (row >= self.low) & (row <= self.high))):
            return f"value {index} is {row[index]}, not between {self.low[index]} and {self.high[index]}"
        return None


class Reals(_Bounded):
    """`size` numbers between `low` and `high`, which are each one number or one for every value.

    `Reals(3, -5, 5)`, `Reals(low=[0, 10], high=[1, None])`, or `Reals(3)`. None is no bound.
    """

    name: ClassVar[str] = "reals"

    def __init__(
        self, size: int | None = None, low: Any = None, high: Any = None, dtype: npt.DTypeLike = np.float64
    ) -> None:
        self.dtype = np.dtype(dtype)
        super().__init__(size, low, high, "Reals(3, -5, 5), or Reals(low=[0, 10], high=[1, 20])", dtype)

    def __repr__(self) -> str:
        return f"Reals({self.size}, {bounds.spelled(self.low)}, {bounds.spelled(self.high)})"

    def widths(self) -> Array:
        """The distance between each value's bounds; 1 where there is none to go by."""
        with np.errstate(over="ignore"):
            return np.asarray(np.nan_to_num(self.high - self.low, posinf=1.0))

    def genes(self, scene: Scene) -> Genes:
        return random.RandomReals().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "step,direction"}


class OrderedIntegers(_Bounded):
    """`size` amounts from `low` to `high`, both included, so that 4 is nearer to 5 than 1 is.

    The bounds are given as for `Reals`. With none, a value stops at 2**53 - 1.
    """

    name: ClassVar[str] = "ordered-integers"
    dtype = np.int64

    def __init__(self, size: int | None = None, low: Any = None, high: Any = None) -> None:
        super().__init__(size, low, high, "Integers(3, low=-5, high=5), or Integers(low=[0, 1], high=[4, 9])")
        ends = np.concatenate([self.low, self.high])
        for bound in ends[np.isfinite(ends) & ((ends != np.floor(ends)) | (abs(ends) > LARGEST_WHOLE))]:
            fix = f"give whole numbers up to {LARGEST_WHOLE:,}, or use Reals"
            raise InputError(f"Integers cannot have the bound {bound}", fix)
        self.low, self.high = np.maximum(self.low, -LARGEST_WHOLE), np.minimum(self.high, LARGEST_WHOLE)

    def __repr__(self) -> str:
        return f"Integers({self.size}, low={bounds.spelled(self.low)}, high={bounds.spelled(self.high)})"

    def fault(self, row: Array) -> str | None:
        for index in np.flatnonzero(row != np.floor(row)):
            return f"value {index} is {row[index]}, not a whole number"
        return super().fault(row)

    def widths(self) -> Array:
        """The distance between each value's bounds; 10 where there is none to go by."""
        unbounded = np.maximum(-self.low, self.high) == LARGEST_WHOLE
        return np.where(unbounded, np.minimum(10.0, self.high - self.low), self.high - self.low)

    def genes(self, scene: Scene) -> Genes:
        return random.RandomOrderedIntegers().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "shift"}
