"""A model's incremental evaluation, laid out once: its arrays, its stages and its generated code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heurx import Array

from ..decisions import ArrayDecision, Integers
from ..graph.expression import Expression
from ..graph.node import MOST_ELEMENTS
from ..terms import Term, not_finite
from . import kernels
from .gains import adjacency
from .kernels import PRICE_WORDS, Kernel
from .lowering import Lowering
from .pairs import Pairing, pairing
from .sharing import Piece, values_at
from .stages import Stages
from .storage import Buffer, Storage


class Group(NamedTuple):
    """Priced elements that share a scale: those of one statement of a rule. Group 0 is the objective."""

    name: str
    most: float


class Program:
    """The state begins with the decisions' cells. `costs` and `rules` address the priced elements."""

    def __init__(
        self, decisions: Sequence[ArrayDecision], objectives: Sequence[Term], rules: Sequence[Term]
    ) -> None:
        self._storage = storage = Storage()
        cells = {each.expression: Buffer(storage.allocate(len(each.pins))) for each in decisions}
        counts = {each.expression: each.count * isinstance(each, Integers) for each in decisions}
        for each in decisions:
            storage.start_with(cells[each.expression].addresses, each.value(each.encoding.row()))
        self.cells = storage.state_size
        self._may_pair = {
            leaf: cells[leaf] for leaf, n in counts.items() if 0 < n * leaf.size <= MOST_ELEMENTS
        }
        self._lowering = Lowering([term.expression for term in (*objectives, *rules)], storage, cells)
        self.groups, self.offset = [Group("", 0.0)], 0.0
        self.paired: set[str] = set()
        self._prices: list[list[Array]] = [[np.arange(0)], [np.arange(0)]]
        self._pairs: list[list[tuple[Array, ...]]] = [[(np.arange(0),) * 3] for _ in range(2)]
        self._paired_values: list[tuple[Array, ...]] = []
        for term in objectives:
            storage.place = term.place
            for piece in self._lowering.sharing.pieces(term.expression):
                self._add_cost(term, piece.scaled(piece.node, piece.at, term.sign))
        for term in rules:
            storage.place = term.place
            for piece in self._conditions(term.expression):
                self.groups.append(Group(term.name, piece.node.high))
                self._add(term, piece, len(self.groups) - 1)

        self.costs, self.rules = (np.concatenate(addresses).astype(np.uint32) for addresses in self._prices)
        self.stages = Stages(self._lowering.kernels, len(self.groups), storage.positions)
        self.data = np.concatenate([*storage.data, np.zeros(1, np.int64)])
        self.initial = np.zeros(storage.state_size + 1, np.int64)
        for addresses, values in storage.initial:
            self.initial[addresses] = values
        for first, second, own in self._paired_values:
            self.initial.view(np.float64)[own] = self.initial[first] == self.initial[second]
        values = np.repeat(list(counts.values()), [leaf.size for leaf in counts])
        self.cost_pairs, self.rule_pairs = (
            adjacency(first, second, own, values)
            for first, second, own in (map(np.concatenate, zip(*pairs, strict=True)) for pairs in self._pairs)
        )
        self.origins = self._origins()[self.rules]
        del self._paired_values, self._storage, self._lowering, self._pairs, self._prices

    def _origins(self) -> Array:
        """For each address, one of the cells from which its value comes; -1 if none is known."""
        origins = np.full(len(self.initial), -1, np.int32)
        origins[: self.cells] = np.arange(self.cells)
        for first, second, own in self._paired_values:
            origins[own] = np.where((first + second) % 2, first, second)
        for kernel in self._lowering.kernels:
            of_element = np.full(len(kernel.records), -1, np.int32)
            for _, addresses, elements in kernel.reads:
                of_element[elements] = np.maximum(of_element[elements], origins[addresses])
            for addresses in kernel.writes:
                origins[addresses] = of_element
        return origins

    def _conditions(self, violation: Expression) -> list[Piece]:
        """Conditions joined by `&` may have different units, so each gets its own weights."""
        sharing = self._lowering.sharing
        pending, pieces = [Piece(violation, *[sharing.everywhere(violation)] * 2)], []
        while pending:
            node, at, *_ = piece = pending.pop()
            if node.op == "add" and all(arg.low >= 0 for arg in node.args):
                pending += [Piece(arg, sharing.in_operand(arg, node.shape, at), at) for arg in node.args]
            else:
                pieces.append(piece)
        return pieces

    def _add_cost(self, term: Term, piece: Piece) -> None:
        if piece.node.op != "constant":
            self._add(term, piece, 0)
            return
        self.offset += float(np.sum(values_at(piece.node, piece.at) * np.asarray(piece.coefficients, float)))
        if not np.isfinite(self.offset):
            raise not_finite(term.place)

    def _add(self, term: Term, piece: Piece, group: int) -> None:
        if paired := pairing(piece, self._lowering.sharing, self._may_pair, group > 0):
            self._add_pairs(paired, group)
            self.paired.add(term.name)
        for rest in paired.rest if paired else [piece]:
            records = self._lowering.records(len(rest.at))
            value = records.assign(f"float({records.value(rest.node, rest.at)})")
            weights = np.ones(records.count) if rest.coefficients is None else rest.coefficients
            made: Kernel = kernels.price(records, value, self._priced(weights, group))
            made.group = group
            self._lowering.kernels.append(made)

    def _priced(self, weights: Array, group: int) -> Array:
        own = self._storage.allocate(len(weights), PRICE_WORDS)
        self._storage.start_with(own + 1, weights.astype(float))
        self._storage.start_with(own + 2, np.full(len(own), group))
        self._prices[group > 0].append(own)
        return own

    def _add_pairs(self, paired: Pairing, group: int) -> None:
        """A pair of the objective needs only its weight kept. That of a cell with itself never changes."""
        self._storage.count(len(paired.first))
        own, apart = self._priced(paired.coefficients, group), paired.first != paired.second
        self._pairs[group > 0].append((paired.first[apart], paired.second[apart], own[apart]))
        self._paired_values.append((paired.first, paired.second, own))
        if not group:
            self._prices[0][-1] = own[~apart]
        self.offset += paired.offset
