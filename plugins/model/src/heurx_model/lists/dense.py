"""Rewrites expressions of lists as expressions of arrays, for models that cannot be priced list by list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..graph.elementwise import apply, constant
from ..graph.expression import Expression
from ..graph.node import ordered
from ..graph.scans import Step, scan
from ..graph.views import concatenate, spread
from .decision import Lists


def densify(roots: Sequence[Expression]) -> list[Expression]:
    """The same values, with each lists decision read only as its `tokens`, a permutation.

    A ragged root comes back flat, with 0 wherever no list has a position.
    """
    rows: dict[Lists, _Row] = {}
    dense: dict[Expression, Expression] = {}
    histories: dict[Expression, Sequence[Expression]] = {}
    for node in ordered(roots):
        args = [dense[arg] for arg in node.args]
        lists: Any = node.args[0].ragged if node.args else None
        if node.op == "decision" and node.ragged:
            rows[node.ragged] = _Row(node.ragged)
            dense[node] = rows[node.ragged].values
        elif node.op == "lists":
            dense[node] = rows[lists].leaf(node.detail)
        elif node.op in ("sum", "max") and lists:
            dense[node] = rows[lists].total(args[0]) if node.op == "sum" else rows[lists].largest(args[0])
        elif node.op == "scan" and node.ragged:
            histories[node] = rows[node.ragged].scanned(node, args)
            dense[node] = histories[node][0]
        elif node.op == "state" and node.ragged:
            dense[node] = histories[node.args[0]][node.detail]
        elif node.ragged:
            row, table = rows[node.ragged], int(node.op == "lookup")
            aligned = [
                new if old.ragged else row.spread(new)
                for old, new in zip(node.args[table:], args[table:], strict=True)
            ]
            dense[node] = _like(node, args[:table] + aligned, row.values.shape)
        else:
            unchanged = all(new is old for new, old in zip(args, node.args, strict=True))
            dense[node] = node if unchanged else _like(node, args, node.shape)
    return [rows[root.ragged].masked(dense[root]) if root.ragged else dense[root] for root in roots]


def _like(node: Expression, args: Sequence[Expression], shape: tuple[int, ...]) -> Expression:
    copy = Expression(node.op, args, shape, node.kind, node.bounds, node.detail)
    copy.place, copy.proven = node.place, copy.proven and node.proven
    return copy


class _Row:
    """A position for each item and each separator. A separator stands for the `end` of its list."""

    def __init__(self, lists: Lists) -> None:
        self.lists, self.items = lists, len(lists.items)
        self.tokens = lists.tokens if lists.optional else concatenate([lists.tokens, [self.items]])
        self.closes = self.tokens >= self.items
        self.first = concatenate([[True], self.closes[:-1]])
        closed = self.closes.cumsum() - self.closes
        self.listed, self.owner = closed < lists.count, closed.clip(0, lists.count - 1)
        self.live = self.listed & ~(self.closes if lists.end is None else self.closes & self.first)
        labels = constant(np.resize(lists.items if self.items else [0], self.items + lists.count))[
            self.tokens
        ]
        self.values = (
            labels
            if lists.end is None
            else apply("where", self.closes, self.spread(constant(lists.end)), labels)
        )

    def leaf(self, what: str) -> Expression:
        if what == "previous":
            earlier = concatenate([[self.values.low], self.values[:-1]])
            return apply("where", self.first, self.spread(constant(self.lists.start)), earlier)
        if what == "position":
            position: Expression = scan(
                lambda count, first: apply("where", first, 0, count + 1), 0, self.first
            )
            return position.clip(0, max(0, self.lists.positions - 1))
        if what == "is_end":
            return self.closes
        if what == "sizes":
            return self.total(~self.closes).clip(0, self.items)
        numbers = self.tokens.bincount(self.items + self.lists.count, weights=self.listed * (self.owner + 1))
        return (numbers[: self.items] - 1).clip(-self.lists.optional, self.lists.count - 1)

    def spread(self, for_each_list: Expression) -> Expression:
        """A value for each list, at each of its positions."""
        if for_each_list.size == 1:
            return for_each_list.reshape(()) if for_each_list.shape else for_each_list
        return for_each_list.ravel()[self.owner]

    def masked(self, values: Expression) -> Expression:
        return apply("where", self.live, values, 0)

    def total(self, values: Expression) -> Expression:
        return self.owner.bincount(self.lists.count, weights=self.masked(values))

    def largest(self, values: Expression) -> Expression:
        def step(largest: Any, value: Any, first: Any, live: Any) -> Expression:
            raised = apply("where", live, apply("maximum", largest, value), largest)
            return apply("where", first, value, raised)

        running = scan(step, 0, self.masked(values), self.first, self.live)
        largest = self.owner.bincount(self.lists.count, weights=apply("where", self.closes, running, 0))
        if values.kind == "bool":
            return largest > 0
        return largest.clip(min(values.low, 0), max(values.high, 0)) if values.proven else largest

    def scanned(self, node: Expression, args: Sequence[Expression]) -> Sequence[Expression]:
        """One scan along the whole row, which starts afresh, with memory of its own, in each list."""
        traced: Step = node.detail
        count = len(traced.states)
        aligned = [
            spread(new if old.ragged else self.spread(new), self.values.shape)
            for old, new in zip(node.args, args, strict=True)
        ]

        def step(states: Sequence[Expression], first: Any, owner: Any, *given: Any) -> Any:
            begun = [apply("where", first, *pair) for pair in zip(given, states, strict=False)]
            known = dict(zip(traced.states + traced.inputs, [*begun, *given[count:]], strict=False))
            for inner in traced.program():
                operands = [known[arg] for arg in inner.args]
                if inner.op in ("load", "store"):
                    memory, length = given[len(aligned) + inner.detail], traced.memory[inner.detail].size
                    at = owner * length + operands[0]
                    if inner.op == "store":
                        memory[at] = operands[1]
                    else:
                        known[inner] = memory[at]
                elif inner.op != "parameter":
                    known[inner] = _like(inner, operands, ()) if operands else inner
            return tuple(known[result] for result in traced.results)

        # What is left out has the last block of memory.
        memory = [np.tile(array.detail, self.lists.count + 1) for array in traced.memory]
        block = apply("where", self.listed, self.owner, self.lists.count)
        initial = tuple(0.0 if state.kind == "real" else False for state in traced.states)
        scanned: Sequence[Expression] = scan(step, initial, self.first, block, *aligned, memory=memory)
        return scanned
