"""Turns expressions with a value at each position of each list into formulas."""

import math
from collections.abc import Callable, Sequence

from ..graph.expression import Expression
from ..graph.node import ordered
from ..graph.scans import Step
from .formulas import Formula, number, operation

_LEAST_WHOLE_NUMBER = -(10**18)


class NotByListError(Exception):
    """The model has a term that cannot be priced list by list."""


class Positions:
    """`for_each_list` gives the formula of an operand that has one value for each list."""

    def __init__(self, for_each_list: Callable[[Expression], Formula]) -> None:
        self._for_each_list = for_each_list
        self._known: dict[Expression, Formula] = {}
        self._histories: dict[Expression, list[Formula]] = {}

    def reduced(self, node: Expression) -> Formula:
        """A list's size, or the sum or the largest of its values."""
        if node.op == "lists":
            return Formula("size")
        value = self._formula(node.args[0])
        if node.op == "sum":
            return Formula("total", (value,), node.kind)
        largest = Formula(
            "carried", (number(-math.inf if node.kind == "real" else _LEAST_WHOLE_NUMBER),), node.kind
        )
        largest.detail = operation("maximum", largest, value)
        return operation("where", Formula("size"), Formula("final", (largest,), node.kind), number(0))

    def _formula(self, root: Expression) -> Formula:
        known = self._known
        for node in ordered([root], lambda e: [arg for arg in e.args if arg.ragged and e not in known]):
            if node not in known:
                known[node] = self._at_a_position(node)
        return known[root]

    def _operands(self, args: Sequence[Expression]) -> list[Formula]:
        return [self._known[arg] if arg.ragged else self._for_each_list(arg) for arg in args]

    def _at_a_position(self, node: Expression) -> Formula:
        if node.op == "decision":
            return Formula("item")
        if node.op == "lists" and node.detail == "position":
            position = Formula("carried", (number(0),))
            position.detail = operation("add", position, number(1))
            return position
        if node.op == "lists":
            return Formula(node.detail)
        if node.op == "state":
            return self._histories[node.args[0]][int(node.detail)]
        if node.op == "scan":
            self._histories[node] = self._scanned(node.detail, self._operands(node.args))
            return self._histories[node][0]
        return applied(node, self._operands(node.args[node.op == "lookup" :]))

    def _scanned(self, step: Step, given: list[Formula]) -> list[Formula]:
        if step.memory:
            raise NotByListError
        states = [Formula("carried", (first,), s.kind) for s, first in zip(step.states, given, strict=False)]
        known = dict(zip(step.states + step.inputs, states + given[len(states) :], strict=True))
        for node in step.program():
            if node.op == "constant":
                known[node] = number(node.detail)
            elif node.op != "parameter":
                known[node] = applied(node, [known[arg] for arg in node.args[node.op == "lookup" :]])
        for state, result in zip(states, step.results, strict=True):
            state.detail = known[result]
        return [state.detail for state in states]


def applied(node: Expression, operands: Sequence[Formula]) -> Formula:
    """An operation or a lookup, on the formulas of its operands."""
    if node.op != "lookup":
        return Formula(node.op, tuple(operands), node.kind)
    table, *indices = node.args
    if table.op != "constant":
        raise NotByListError
    # Half-built lists may stray where no solution does. The final evaluation reports an index that is wrong.
    safe = [
        formula
        if index.proven and index.low >= 0 and index.high < length
        else operation("minimum", operation("maximum", formula, number(0)), number(length - 1))
        for formula, index, length in zip(operands, indices, table.shape, strict=True)
    ]
    return Formula("data", tuple(safe), node.kind, table.detail)
