"""Which expressions keep their values, and how a sum falls into the pieces that it adds up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from heurx import Array

from ..graph.expression import Expression
from ..graph.node import Shape, ordered
from ..graph.operations import OPERATIONS
from ..graph.views import applied

_MOST_INLINED = 24
_LONG_SUM = 8


class Piece(NamedTuple):
    """Elements `at` of a node, each times its coefficient (1 if there are none), added to its `target`."""

    node: Expression
    at: Array
    target: Array
    coefficients: Array | None = None

    def scaled(self, node: Expression, at: Array, factor: Array | int) -> "Piece":
        coefficients = np.broadcast_to(
            factor if self.coefficients is None else self.coefficients * factor, at.shape
        )
        kept = coefficients != 0
        return Piece(node, at[kept], self.target[kept], coefficients[kept])


class Sharing:
    """Most expressions are written into the code of whatever reads them. The rest keep their values:

    those that are `shared` by several readers, which then hear only of real changes; `long_sums`, which
    Python loops build; and those whose code would be too `large`.
    """

    def __init__(self, roots: Sequence[Expression]) -> None:
        self.nodes = ordered(roots)
        self.shared = _shared(roots, self.nodes)
        self.long_sums: set[Expression] = set()
        self.large: set[Expression] = set()
        self._counting = np.arange(0)
        sizes: dict[Expression, int] = {}
        summands: dict[Expression, int] = {}
        for node in self.nodes:
            if not (is_inlined(node) or node.op == "view") or node in self.shared:
                continue
            sizes[node] = 1 + sum(sizes.get(arg, 0) for arg in node.args)
            if node.op in ("add", "subtract"):
                summands[node] = sum(summands.get(arg, 1) for arg in node.args)
            if summands.get(node, 0) > _LONG_SUM or (node in summands and sizes[node] > _MOST_INLINED):
                self.long_sums.add(node)
                summands[node], sizes[node] = _LONG_SUM, 0
            elif sizes[node] > _MOST_INLINED:
                self.large.add(node)
                del sizes[node]

    def everywhere(self, node: Expression) -> Array:
        """The flat positions of all of a node's elements."""
        if len(self._counting) < node.size:
            self._counting = np.arange(node.size)
        return self._counting[: node.size]

    def in_operand(self, operand: Expression, shape: Shape, at: Array) -> Array:
        """Where the elements `at` of a broadcast result lie in one of its operands."""
        if operand.shape == shape:
            return at
        if operand.size == 1:
            return np.zeros(len(at), np.int64)
        return np.asarray(np.broadcast_to(self.everywhere(operand).reshape(operand.shape), shape).flat[at])

    def in_source(self, view: Expression, at: Array) -> Array:
        source = view.args[0]
        return np.asarray(applied(view.detail, self.everywhere(source).reshape(source.shape)).flat[at])

    def pieces(self, root: Expression, first: bool = False) -> Iterator[Piece]:
        """What a node's elements add up. `first` opens the node even if it is shared."""
        pending = [Piece(root, self.everywhere(root), self.everywhere(root))]
        while pending:
            piece = pending.pop()
            opened = self._opened(piece) if first or piece.node not in self.shared else None
            first = False
            if opened is None:
                yield piece
            else:
                pending += opened[::-1]

    def _opened(self, piece: Piece) -> list[Piece] | None:
        node, at = piece.node, piece.at
        op, args = node.op, node.args
        if op == "view":
            return [piece._replace(node=args[0], at=self.in_source(node, at))]
        if op == "sum" and len(at) <= node.size:
            length = args[0].shape[-1]
            coefficients = None if piece.coefficients is None else np.repeat(piece.coefficients, length)
            inner = (at[:, None] * length + np.arange(length)).ravel()
            return [Piece(args[0], inner, np.repeat(piece.target, length), coefficients)]
        if op not in ("add", "subtract", "negative", "multiply", "divide"):
            return None
        parts = [piece._replace(node=arg, at=self.in_operand(arg, node.shape, at)) for arg in args]
        if op in ("add", "subtract", "negative"):
            last = parts.pop()
            return [*parts, last if op == "add" else last.scaled(last.node, last.at, -1)]
        rest, factor = parts if args[1].op == "constant" or op == "divide" else parts[::-1]
        if factor.node.op != "constant":
            return None
        with np.errstate(divide="ignore"):
            values = values_at(factor.node, factor.at) ** (-1.0 if op == "divide" else 1)
        return [rest.scaled(rest.node, rest.at, values)] if np.isfinite(values).all() else None


def is_inlined(node: Expression) -> bool:
    return node.op in OPERATIONS or (node.op == "lookup" and node.args[0].op == "constant")


def values_at(constant: Expression, at: Array) -> Array:
    return np.asarray(constant.detail.flat[at], constant.dtype)


def _shared(roots: Sequence[Expression], nodes: list[Expression]) -> set[Expression]:
    """Operands of one formula are read at the same position, so the formula counts as one reader."""
    readers: dict[Expression, set[object]] = {node: set() for node in nodes}
    for number, root in enumerate(roots):
        readers[root].add(number)
    shared = set()
    for node in reversed(nodes):
        several = len(readers[node]) > 1
        if several and node.op not in ("view", "constant", "decision"):
            shared.add(node)
        passed: set[object] = readers[node] if is_inlined(node) and not several else {node}
        if node.op == "view" and (several or node.detail[0] == "windows"):
            passed = {node, None}
        for arg in node.args:
            if len(readers[arg]) < 2:
                readers[arg] |= passed
    return shared
