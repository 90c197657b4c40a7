"""The three arrays of an incremental evaluation, while they are being laid out."""

import attrs
import numpy as np

from heurx import Array

from ..errors import ModelError
from ..graph.expression import Expression
from ..graph.node import MOST_ELEMENTS

_MOST_WORDS = 2**28


@attrs.define(eq=False)
class Buffer:
    """Where a node's values are kept. `level` is the length of the longest chain of kernels that feeds it.

    Real values with a `unit` are kept as whole multiples of it, so that running sums never drift.
    """

    addresses: Array
    real: bool = False
    unit: float | None = None
    level: int = 0
    writers: list[object] = attrs.field(factory=list)


class Storage:
    """`state` changes during a search. `data` does not, and nor do the records of a scan's `positions`.

    State and data are 64-bit words, each read as a whole or as a real number.
    """

    def __init__(self) -> None:
        self.state_size = self.data_size = self.positions_size = self.elements = 0
        self.initial: list[tuple[Array, Array]] = []
        self.data: list[Array] = []
        self.positions: list[Array] = []
        self.place = ""
        self._tables: dict[Expression, int] = {}

    def allocate(self, count: int, stride: int = 1) -> Array:
        self.state_size += count * stride
        self._refuse_above(_MOST_WORDS, self.state_size, "numbers to keep")
        return np.arange(self.state_size - count * stride, self.state_size, stride)

    def start_with(self, addresses: Array, values: Array) -> None:
        self.initial.append((addresses, _words(values)))

    def add_data(self, values: Array) -> int:
        self.data_size += values.size
        self._refuse_above(_MOST_WORDS, self.data_size, "numbers in its tables")
        self.data.append(_words(values))
        return self.data_size - values.size

    def table(self, constant: Expression) -> int:
        if constant not in self._tables:
            self._tables[constant] = self.add_data(constant.detail)
        return self._tables[constant]

    def add_positions(self, records: Array) -> int:
        self.positions.append(records.ravel())
        self.positions_size += records.size
        return self.positions_size - records.size

    def count(self, elements: int) -> None:
        self.elements += elements
        self._refuse_above(2 * MOST_ELEMENTS, self.elements, "elements to keep up to date")

    def _refuse_above(self, most: int, amount: int, what: str) -> None:
        if amount > most:
            problem = f"by here the model has more than {most:,} {what}"
            raise ModelError(
                problem, "state only the elements that matter, or divide the problem", self.place
            )


def _words(values: Array) -> Array:
    wide = np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else np.int64)
    return wide.ravel().view(np.int64)
