"""The three encodings of core."""

from typing import Any, ClassVar

import attrs
import numpy as np

from heurx.compiler import Array
from heurx.encodings.base import Encoding


@attrs.frozen
class Permutation(Encoding):
    """An order of 0 to `size` - 1."""

    name: ClassVar[str] = "permutation"
    dtype = np.int32
    size: int

    def row(self) -> Array:
        return np.arange(self.size, dtype=self.dtype)

    def fault(self, row: Array) -> str | None:
        missing = np.flatnonzero(~np.isin(np.arange(self.size), row))
        return f"{missing[0]} is missing from the permutation" if len(missing) else None


@attrs.frozen
class Bits(Encoding):
    """`size` values, each 0 or 1."""

    name: ClassVar[str] = "bits"
    dtype = np.int8
    size: int

    def fault(self, row: Array) -> str | None:
        wrong = row[(row != 0) & (row != 1)]
        return f"{wrong[0]} is not 0 or 1" if len(wrong) else None


@attrs.frozen(eq=False)
class Reals(Encoding):
    """`size` numbers between `low` and `high`."""

    name: ClassVar[str] = "reals"
    size: int
    low: Any = -np.inf
    high: Any = np.inf
    dtype: Any = np.float64

    def fault(self, row: Array) -> str | None:
        wrong = row[~(np.isfinite(row) & (row >= self.low) & (row <= self.high))]
        return f"{wrong[0]} is out of bounds" if len(wrong) else None
