"""What all encodings have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

import heurx
from heurx.compiler import Array
from heurx.errors import InputError
from heurx.protocols.budget import Budget
from heurx.protocols.greedy import Genes


class Encoding(ABC):
    """How a solution is written as a row of `size` numbers. Components can be registered for its `name`."""

    name: ClassVar[str]
    dtype: Any
    size: int

    @abstractmethod
    def fault(self, row: Array) -> str | None:
        """Why numbers of the right count are no solution, or None if they are one."""

    def row(self) -> Array:
        """A new row, holding some valid solution."""
        return np.zeros(self.size, self.dtype)

    def argument(self, row: Array) -> Any:
        """A row as a cost function gets it: a copy, and wide, since sums of narrow numbers would wrap."""
        return row.astype(np.float64 if row.dtype.kind == "f" else np.int64)

    def row_from(self, values: Any) -> Array:
        """A new row from a user's numbers, which are checked."""
        try:
            numbers = np.asarray(values, np.float64)
        except (TypeError, ValueError):
            raise InputError("a solution must be a list of numbers") from None
        if numbers.shape != (self.size,):
            raise InputError(f"a solution has {self.size} values, not {numbers.size}")
        if fault := self.fault(numbers):
            raise InputError(fault)
        return numbers.astype(self.dtype)

    def export(self, row: Array) -> Any:
        """A row as users see it, in plain data."""
        return np.asarray(row).tolist()

    def parse(self, exported: Any) -> Array:
        """The reverse of `export`."""
        return self.row_from(exported)

    def genes(self, scene: "heurx.Scene") -> Genes | None:
        """A part that varies one value at a time, with which GRASP needs only a cost function."""
        return None

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        """As `Instance.defaults`, which takes precedence."""
        return {"construction": "random"}

    def presets(self, budget: Budget) -> Mapping[str, Any]:
        """Further defaults, which hold only for problems that keep the encoding's neighbourhood."""
        return {}
