"""Gives each expression that keeps its values a buffer, and the kernels that keep it up to date."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from heurx import Array

from ..graph.elementwise import apply
from ..graph.expression import Expression
from . import kernels, scanning
from .kernels import Kernel
from .records import Records
from .sharing import Piece, Sharing, is_inlined
from .storage import Buffer, Storage

_BRANCHES = 12
_WHOLE_BITS = 61
# Beyond this ratio of the largest possible sum to the data that it adds, a fixed point is too coarse.
_WIDEST_RANGE = 1e10


class Lowering:
    def __init__(
        self, roots: Sequence[Expression], storage: Storage, cells: Mapping[Expression, Buffer]
    ) -> None:
        self.storage, self.sharing = storage, Sharing(roots)
        self.kernels: list[Kernel] = []
        self._buffers = dict(cells)
        self._histories: dict[Expression, list[Buffer]] = {}
        # In this order no buffer waits for a long chain of others, which would exhaust Python's stack.
        for node in self.sharing.nodes:
            if (node in self.sharing.shared or node in self.sharing.large) and not _has_memory(node):
                storage.place = node.place
                self.buffer_of(node)

    def records(self, count: int, cursor: str = "at") -> Records:
        return Records(count, self.storage, self.sharing, self.buffer_of, cursor)

    def buffer_of(self, node: Expression) -> Buffer | None:
        """None for a node that is written into its reader's code."""
        if node not in self._buffers:
            sharing = self.sharing
            kept = node in sharing.shared or node in sharing.large or node in sharing.long_sums
            if not kept and (is_inlined(node) or node.op in ("constant", "view")):
                return None
            self._buffers[node] = self._build(node)
        return self._buffers[node]

    def store(self, node: Expression, at: Array, output: Buffer, addresses: Array | None = None) -> None:
        records = self.records(len(at))
        addresses = output.addresses if addresses is None else addresses
        self.kernels.append(kernels.store(records, records.value(node, at), output, addresses))

    def _build(self, node: Expression) -> Buffer:
        if node.op in ("scan", "state"):
            return self._scan(node, None)
        if node.op == "sum" or (node.op in ("add", "subtract") and self._is_long(node)):
            return self._sum(node)
        if node.op == "max":
            return self._max(node)
        if node.op == "bincount":
            return self._bincount(node)
        if node.op == "join":
            return self._join(node)
        if node.op == "lookup" and not is_inlined(node):
            return self._gather(node)
        records, output = self.records(node.size), self._new(node)
        value = records.formula(node, self.sharing.everywhere(node))
        self.kernels.append(kernels.store(records, value, output, output.addresses))
        return output

    def _is_long(self, node: Expression) -> bool:
        return any(each in self.sharing.long_sums for each in (node, *node.args))

    def _new(self, node: Expression, size: int | None = None) -> Buffer:
        return Buffer(self.storage.allocate(node.size if size is None else size), node.kind == "real")

    def _contiguous(self, node: Expression) -> Buffer:
        """A buffer that holds the node's values in order, and as they are."""
        buffer = self.buffer_of(node)
        if buffer is None or buffer.unit is not None or node.op in ("scan", "state"):
            buffer = self._new(node)
            self.store(node, self.sharing.everywhere(node), buffer)
        return buffer

    def _scan(self, node: Expression, fold: str | None) -> Buffer:
        scan, number = (node, 0) if node.op == "scan" else (node.args[0], node.detail)
        if scan.detail.memory:
            return scanning.scan_with_memory(self, scan, number, fold)
        if scan not in self._histories:
            self._histories[scan] = scanning.plain_scan(self, scan)
        return self._histories[scan][number]

    def _max(self, node: Expression) -> Buffer:
        source = node.args[0]
        leaves = self._scan(source, "max") if _has_memory(source) else self._contiguous(source)
        return self._tree("max", leaves, np.full(node.size, len(leaves.addresses) // max(1, node.size)))

    def _tree(self, op: str, leaves: Buffer, lengths: Array) -> Buffer:
        """Combines consecutive groups of values, of these lengths, a few at a time."""
        while True:
            parts = -(-lengths // _BRANCHES)
            within = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
            sizes = np.minimum(_BRANCHES, np.repeat(lengths, parts) - within * _BRANCHES)
            output = Buffer(self.storage.allocate(len(sizes)), leaves.real)
            self.kernels.append(
                kernels.fold(self.records(len(sizes)), op, leaves, np.cumsum(sizes) - sizes, sizes, output)
            )
            if len(sizes) == len(lengths):
                return output
            leaves, lengths = output, parts

    def _sum(self, node: Expression) -> Buffer:
        if node.op == "sum" and _has_memory(node.args[0]) and node.args[0].size:
            blocks = self._scan(node.args[0], "sum")
            return self._tree("sum", blocks, np.full(node.size, len(blocks.addresses) // node.size))
        pieces = [piece for piece in self.sharing.pieces(node, first=True) if not _is_nothing(piece)]
        unit = _unit(node, pieces) if node.kind == "real" else None
        if node.kind == "real" and unit is None:
            return self._real_sum(node, pieces)
        output = Buffer(self.storage.allocate(node.size), unit=unit)
        for piece in pieces:
            records = self.records(len(piece.at))
            value = _amount(records, piece, unit)
            self.kernels.append(kernels.add(records, value, output, output.addresses[piece.target]))
        return output

    def _real_sum(self, node: Expression, pieces: list[Piece]) -> Buffer:
        """Every sum gets one leaf more than it needs, which stays 0, so that none is empty."""
        targets = np.concatenate([*(piece.target for piece in pieces), np.arange(node.size)])
        leaves, places = self._new(node, len(targets)), np.argsort(np.argsort(targets, kind="stable"))
        for piece in pieces:
            records, own, places = self.records(len(piece.at)), *np.split(places, [len(piece.at)])
            self.kernels.append(
                kernels.store(records, _amount(records, piece, None), leaves, leaves.addresses[own])
            )
        return self._tree("sum", leaves, np.bincount(targets))

    def _bincount(self, node: Expression) -> Buffer:
        labels, weights = node.args
        everywhere = self.sharing.everywhere(labels)
        piece = Piece(weights, everywhere, everywhere // max(1, labels.shape[-1]) * node.detail)
        unit = _unit(node, [piece]) if node.kind == "real" else None
        if node.kind == "real" and unit is None:
            chosen = labels[..., None, :] == np.arange(node.detail)[:, None]
            return self._sum(apply("where", chosen, weights[..., None, :], 0.0).sum(-1))
        records, output = self.records(labels.size), Buffer(self.storage.allocate(node.size), unit=unit)
        label = records.within(labels, records.value(labels, everywhere), node.detail)
        value = _amount(records, piece, unit)
        self.kernels.append(kernels.scatter(records, label, value, output, output.addresses[piece.target]))
        return output

    def _join(self, node: Expression) -> Buffer:
        output = self._new(node)
        ends = np.cumsum([arg.shape[node.detail] for arg in node.args])[:-1]
        for arg, addresses in zip(
            node.args, np.split(output.addresses.reshape(node.shape), ends, node.detail), strict=True
        ):
            self.store(arg, self.sharing.everywhere(arg), output, addresses.ravel())
        return output

    def _gather(self, node: Expression) -> Buffer:
        source, output = self._contiguous(node.args[0]), self._new(node)
        heads, links = self.storage.allocate(node.args[0].size), Buffer(self.storage.allocate(node.size, 4))
        self.storage.start_with(links.addresses + 3, output.addresses)
        records = self.records(node.size)
        index = records.assign(records.flat_index(node, self.sharing.everywhere(node), 0))
        self.kernels.append(kernels.point(records, index, links, source, heads[0], output))
        self.kernels.append(kernels.forward(self.records(len(heads)), source, heads, links, output))
        return output


def _has_memory(node: Expression) -> bool:
    scan = node.args[0] if node.op == "state" else node
    return scan.op == "scan" and bool(scan.detail.memory)


def _is_nothing(piece: Piece) -> bool:
    return piece.node.op == "constant" and piece.node.bounds == (0, 0)


def _amount(records: Records, piece: Piece, unit: float | None) -> str:
    value = records.value(piece.node, piece.at)
    if unit is not None:
        factor = (1 if piece.coefficients is None else piece.coefficients) / unit
        return records.assign(f"np.int64({value} * {records.number(factor)})")
    return (
        value
        if piece.coefficients is None
        else records.assign(f"{value} * {records.number(piece.coefficients)}")
    )


def _unit(node: Expression, pieces: list[Piece]) -> float | None:
    """A power of two in whose whole multiples a real sum can be kept, if its range allows that."""
    largest, smallest = max(-node.low, node.high), math.inf
    for piece in pieces:
        factors = np.ones(1) if piece.coefficients is None or not len(piece.at) else abs(piece.coefficients)
        largest = max(largest, max(-piece.node.low, piece.node.high) * factors.max())
        smallest = min(smallest, _typical(piece.node) * float(np.median(factors)))
    if not node.proven or not largest < _WIDEST_RANGE * smallest:
        return None
    return 2.0 ** (math.frexp(largest)[1] - _WHOLE_BITS)


def _typical(node: Expression) -> float:
    """The size of a node's usual values other than 0; or 0, if there is no telling."""
    if node.kind != "real":
        return 1.0
    if node.op == "constant":
        sizes = abs(node.detail[node.detail != 0])
        return float(np.quantile(sizes, 0.1)) if sizes.size else math.inf
    if node.op in ("view", "lookup"):
        return _typical(node.args[0])
    if node.op == "multiply":
        return _typical(node.args[0]) * _typical(node.args[1])
    return min(map(_typical, node.args[1:])) if node.op == "where" else 0.0
