"""Turns an expression into scalar code, and all that differs between its elements into their records."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from heurx import Array

from ..graph.expression import Expression
from ..graph.operations import OPERATIONS
from .sharing import Sharing, values_at
from .storage import Buffer, Storage

_LARGEST_IN_A_RECORD = 2**31 - 1


class Records:
    """The code for one element, and a record of 32-bit numbers for each. The code holds no size or datum.

    `loads` fetch what the record gives, and `lines` calculate. `cursor` names the record's offset.
    """

    def __init__(
        self,
        count: int,
        storage: Storage,
        sharing: Sharing,
        buffer_of: Callable[[Expression], Buffer | None],
        cursor: str = "at",
    ) -> None:
        storage.count(count)
        self.count, self.cursor = count, cursor
        self.storage, self.sharing, self._buffer_of = storage, sharing, buffer_of
        self.columns: list[Any] = [0]
        self.loads: list[str] = []
        self.lines: list[str] = []
        self.reads: list[tuple[Buffer, Array, Array]] = []
        self.writes: list[Array] = []
        self._names: dict[tuple[Expression, int], tuple[str, Array]] = {}
        self._nowhere = np.zeros(count, np.int64)

    def address(self, addresses: Any) -> str:
        return self._load(f"addresses[{self._column(addresses)}]")

    def target(self, addresses: Array) -> str:
        """An address to which the element's value goes."""
        self.writes.append(addresses)
        return self.address(addresses)

    def number(self, values: Any) -> str:
        values = np.broadcast_to(values, self.count)
        if values.dtype.kind != "f" and np.abs(values).max(initial=0) <= _LARGEST_IN_A_RECORD:
            return self._load(f"int(numbers[{self._column(values)}])")
        distinct, which = np.unique(values, return_inverse=True)
        source = "real_data" if values.dtype.kind == "f" else "data"
        return self._load(f"{source}[addresses[{self._column(self.storage.add_data(distinct) + which)}]]")

    def listen(self, buffer: Buffer, addresses: Array, elements: Array | None = None) -> None:
        """Have elements worked out again when the values at these addresses change."""
        self.reads.append((buffer, addresses, np.arange(self.count) if elements is None else elements))

    def value(self, node: Expression, at: Array) -> str:
        """The name of a variable that holds the node's element at each of these flat positions."""
        if (node, id(at)) not in self._names:
            buffer = self._buffer_of(node)
            self.bind(node, self.formula(node, at) if buffer is None else self._read(buffer, at), at)
        return self._names[node, id(at)][0]

    def scalar(self, node: Expression) -> str:
        return self.value(node, self._nowhere)

    def bind(self, node: Expression, name: str, at: Array | None = None) -> None:
        at = self._nowhere if at is None else at
        self._names[node, id(at)] = name, at

    def formula(self, node: Expression, at: Array) -> str:
        if node.op == "constant":
            return self.number(values_at(node, at))
        if node.op == "view":
            return self.value(node.args[0], self.sharing.in_source(node, at))
        if node.op == "lookup":
            table = node.args[0]
            offset = self.flat_index(node, at, self.storage.table(table))
            return self.assign(f"{'real_data' if table.kind == 'real' else 'data'}[np.uint64({offset})]")
        operands = [self.value(arg, self.sharing.in_operand(arg, node.shape, at)) for arg in node.args]
        return self.assign(OPERATIONS[node.op].source.format(*operands))

    def flat_index(self, lookup: Expression, at: Array, base: int) -> str:
        table, *indices = lookup.args
        fixed, varying = np.full(len(at), base), []
        for axis, index in enumerate(indices):
            stride, here = (
                math.prod(table.shape[axis + 1 :]),
                self.sharing.in_operand(index, lookup.shape, at),
            )
            if index.op == "constant":
                fixed += stride * values_at(index, here)
            else:
                name = self.within(index, self.value(index, here), table.shape[axis])
                varying.append(name if axis == table.ndim - 1 else f"{name} * {self.number(stride)}")
        return " + ".join([self.number(fixed), *varying])

    def within(self, index: Expression, name: str, length: int) -> str:
        """An index that is safe to use. One that may be out of range is checked."""
        if index.proven and index.low >= 0 and index.high < length:
            return name
        return self.assign(f"state.within({name}, {self.number(length)})")

    def assign(self, source: str) -> str:
        name = f"{self.cursor}_v{len(self.lines)}"
        self.lines.append(f"{name} = {source}")
        return name

    def table(self) -> Array:
        """A row for each element. Its first number marks the last trial in which it was queued."""
        records = np.empty((self.count, len(self.columns)), np.int32)
        for number, column in enumerate(self.columns):
            records[:, number] = column
        return records

    def _read(self, buffer: Buffer, at: Array) -> str:
        self.listen(buffer, buffer.addresses[at])
        name = self._load(
            f"{'real' if buffer.real else 'whole'}[addresses[{self._column(buffer.addresses[at])}]]"
        )
        return name if buffer.unit is None else self.assign(f"{name} * {self.number(buffer.unit)}")

    def _column(self, values: Any) -> str:
        self.columns.append(np.asarray(values, np.int32))
        return f"{self.cursor} + {len(self.columns) - 1}"

    def _load(self, source: str) -> str:
        name = f"{self.cursor}_c{len(self.loads)}"
        self.loads.append(f"{name} = {source}")
        return name
