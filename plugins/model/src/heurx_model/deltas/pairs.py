"""Finds the terms that ask whether two cells are equal, as cuts, colourings and clashes do."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from heurx import Array

from ..graph.expression import Expression
from ..graph.operations import OPERATIONS
from .sharing import Piece, Sharing, is_inlined, values_at
from .storage import Buffer

_MOST_NODES = 40


class Pairing(NamedTuple):
    """A piece as `coefficients` times whether the cells `first` and `second` are equal, and what is left."""

    first: Array
    second: Array
    coefficients: Array
    offset: float
    rest: list[Piece]


class _UnsuitableError(Exception):
    pass


def pairing(piece: Piece, sharing: Sharing, cells: Mapping[Expression, Buffer], rule: bool) -> Pairing | None:
    """`cells` has the decisions that may keep gains. In an objective, any function of two bits will do."""
    node, count = piece.node, len(piece.at)
    factors = np.ones(count) if piece.coefficients is None else piece.coefficients.astype(float)
    if node.op == "equal" or (node.op == "not_equal" and not rule):
        sides = [
            _cells_read(arg, sharing.in_operand(arg, node.shape, piece.at), sharing) for arg in node.args
        ]
        (one, first), (other, second) = sides
        if one is other and one in cells:
            addresses, equal = cells[one].addresses, node.op == "equal"
            offset = 0.0 if equal else factors.sum()
            return Pairing(addresses[first], addresses[second], factors if equal else -factors, offset, [])
    if rule:
        return None
    reader = _BitReader(sharing, cells)
    try:
        with np.errstate(all="ignore"):
            table = reader.outcomes(node, piece.at) * factors
    except _UnsuitableError:
        return None
    if len(reader.reads) != 2 or not np.isfinite(table).all():
        return None
    (neither, only_second), (only_first, both) = np.broadcast_to(table, (2, 2, count))
    equal = (neither + both - only_first - only_second) / 2
    slopes = only_first - neither + equal, only_second - neither + equal
    rest = []
    for (decision, at), slope in zip(reader.reads, slopes, strict=True):
        totals = np.bincount(at, slope, decision.size)
        rest.append(Piece(decision, np.flatnonzero(totals), np.flatnonzero(totals), totals[totals != 0]))
    first, second = (cells[decision].addresses[at] for decision, at in reader.reads)
    return Pairing(first[equal != 0], second[equal != 0], equal[equal != 0], (neither - equal).sum(), rest)


def _cells_read(node: Expression, at: Array, sharing: Sharing) -> tuple[Expression, Array]:
    while node.op == "view":
        node, at = node.args[0], sharing.in_source(node, at)
    return node, at


class _BitReader:
    """Works out elements that read at most two bits, for all four values of those."""

    def __init__(self, sharing: Sharing, cells: Mapping[Expression, Buffer]) -> None:
        self.reads: list[tuple[Expression, Array]] = []
        self._sharing, self._cells, self._visits = sharing, cells, 0

    def outcomes(self, node: Expression, at: Array) -> Any:
        node, at = _cells_read(node, at, self._sharing)
        self._visits += 1
        if node.op == "constant":
            return values_at(node, at)
        if node in self._cells and node.high == 1:
            return self._bit(node, at)
        if not is_inlined(node) or self._visits > _MOST_NODES:
            raise _UnsuitableError
        operands = node.args[node.op == "lookup" :]
        values = [self.outcomes(arg, self._sharing.in_operand(arg, node.shape, at)) for arg in operands]
        if node.op != "lookup":
            return np.asarray(OPERATIONS[node.op].function(*values), node.dtype)
        table = node.args[0]
        if any(index.low < 0 or index.high >= n for index, n in zip(operands, table.shape, strict=True)):
            raise _UnsuitableError
        return table.detail[tuple(values)].astype(node.dtype)

    def _bit(self, decision: Expression, at: Array) -> Array:
        same = [node is decision and np.array_equal(at, known) for node, known in self.reads]
        if not any(same):
            if len(self.reads) == 2 or any(node is not decision for node, _ in self.reads):
                raise _UnsuitableError
            self.reads.append((decision, at))
        return np.arange(2).reshape((2, 1, 1) if [*same, True].index(True) == 0 else (2, 1))
