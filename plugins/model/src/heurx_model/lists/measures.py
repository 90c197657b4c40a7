"""Divides a model's terms into measures, each of which a change to one list can update."""

from collections.abc import Iterator, Sequence
from typing import Literal

import attrs
import numpy as np

from heurx import Array

from ..graph.expression import Expression
from ..graph.operations import OPERATIONS
from ..graph.views import applied as rearranged
from ..terms import Term
from .formulas import Formula, number, operation, parts, reads, rewritten
from .positions import NotByListError, Positions, applied

OBJECTIVE, UNCOUNTED = 0, -1
_MOST_UNROLLED = 32


@attrs.define(eq=False)
class Measure:
    """A number that is kept up to date: the sum of `formula` over what it runs `over`, or its `largest`.

    It runs over the lists; over `elements` that read the lists of some items; or over `elements` that read
    other measures. `factor` times it is added to its `account`: the objective, rule 1, rule 2 and so on.
    """

    over: Literal["lists", "items", "measures"]
    formula: Formula
    name: str
    elements: int = 0
    largest: bool = False
    account: int = UNCOUNTED
    factor: float = 0.0
    index: int = 0

    @property
    def sources(self) -> list["Measure"]:
        return [part.detail for part in parts(self.formula) if part.op == "measure"]


class Measures:
    """`constants` has, for each account, what does not depend on the lists."""

    def __init__(self, objectives: Sequence[Term], rules: Sequence[Term], count: int) -> None:
        self.rules = list(dict.fromkeys(rule.name for rule in rules))
        self.all: list[Measure] = []
        self.constants = np.zeros(1 + len(self.rules))
        self._count, self._name = count, ""
        self._positions = Positions(self._for_each_list)
        self._reduced: dict[Expression, Formula] = {}
        self._totals: dict[Expression | Formula, Measure] = {}
        self._known: dict[tuple[Expression, bytes], Formula] = {}
        for term in objectives:
            self._name = term.name
            for factor, addend in _addends(term.expression, term.sign):
                self._count_in(OBJECTIVE, factor, addend)
        for rule in rules:
            self._name = rule.name
            self._count_in(1 + self.rules.index(rule.name), 1.0, rule.expression)

    def _count_in(self, account: int, factor: float, node: Expression) -> None:
        """The sum of all the node's elements."""
        if node.op == "constant":
            self.constants[account] += factor * node.detail.sum()
        elif node.size:
            largest = node.op == "max" and not node.shape
            source = node.args[0] if largest else node.sum(axis=1) if node.ragged else node
            measure = self._measure(source, largest)
            measure.account, measure.factor = account, factor

    def _measure(self, node: Expression, largest: bool) -> Measure:
        formula = self._element(node, np.arange(node.size))
        leaves, by_list = reads(formula), self._by_list(formula, node.size)
        if by_list is not None and not largest:
            return self._added(Measure("lists", by_list, self._name))
        if "home" in leaves:
            if largest or leaves & {"entry", "measure"}:
                raise NotByListError
            return self._added(Measure("items", formula, self._name, node.size))
        if by_list is not None:
            formula = Formula("entry", (by_list,), by_list.kind, _entries(formula)[0].detail)
        return self._added(
            Measure("measures", rewritten(formula, self._kept), self._name, node.size, largest)
        )

    def _added(self, measure: Measure) -> Measure:
        self.all.append(measure)
        return measure

    def _kept(self, leaf: Formula) -> Formula | None:
        """An entry then reads a measure over the lists."""
        if leaf.op != "entry":
            return None
        (source,) = leaf.args
        if source not in self._totals:
            self._totals[source] = self._added(Measure("lists", source, self._name))
        return attrs.evolve(leaf, args=(Formula("measure", (), source.kind, self._totals[source]),))

    def _by_list(self, formula: Formula, elements: int) -> Formula | None:
        """As a formula of one list, if each element reads only one list, and no two read the same."""
        entries = _entries(formula)
        if not entries or reads(formula) & {"home", "measure"}:
            return None
        lists = entries[0].detail
        if len(set(lists.tolist())) < elements or any((entry.detail != lists).any() for entry in entries):
            return None

        def leaf(part: Formula) -> Formula | None:
            if part.op != "column":
                return part.args[0] if part.op == "entry" else None
            scattered = np.full(self._count, part.detail[0])
            scattered[lists] = part.detail
            return Formula("data", (Formula("list"),), part.kind, scattered)

        result = rewritten(formula, leaf)
        included = Formula("data", (Formula("list"),), "bool", np.isin(np.arange(self._count), lists))
        return result if elements == self._count else operation("where", included, result, number(0))

    def _for_each_list(self, node: Expression) -> Formula:
        if node.op != "constant":
            raise NotByListError
        if not node.shape:
            return number(node.detail)
        return Formula("data", (Formula("list"),), node.kind, np.resize(node.detail, self._count))

    def _element(self, node: Expression, at: Array) -> Formula:
        """The formula of the elements of a dense expression that have these flat indices."""
        key = node, at.tobytes()
        if key not in self._known:
            self._known[key] = self._new_element(node, at)
        return self._known[key]

    def _new_element(self, node: Expression, at: Array) -> Formula:
        op, args = node.op, node.args
        if op == "constant":
            return (
                Formula("column", (), node.kind, node.detail.ravel()[at])
                if node.shape
                else number(node.detail)
            )
        if op == "view":
            return self._element(args[0], rearranged(node.detail, _indices(args[0])).ravel()[at])
        if op == "lists" and node.detail == "list_of":
            return Formula("home", (), "int", at)
        if op in ("sum", "max", "lists") and args[0].ragged:
            if node not in self._reduced:
                self._reduced[node] = self._positions.reduced(node)
            return Formula("entry", (self._reduced[node],), node.kind, at)
        if op in ("sum", "max"):
            return self._reduction(node, at)
        if op != "lookup" and op not in OPERATIONS:
            raise NotByListError
        operands = args[op == "lookup" :]
        spread = [np.broadcast_to(_indices(arg), node.shape).ravel()[at] for arg in operands]
        return applied(node, [self._element(*pair) for pair in zip(operands, spread, strict=True)])

    def _reduction(self, node: Expression, at: Array) -> Formula:
        (source,) = node.args
        if node.size == 1 and source.size:
            if node not in self._totals:
                self._totals[node] = self._measure(source, node.op == "max")
            return Formula("measure", (), node.kind, self._totals[node])
        length = source.shape[-1]
        if not 0 < length <= _MOST_UNROLLED:
            raise NotByListError
        result, *others = (self._element(source, at * length + offset) for offset in range(length))
        for other in others:
            result = operation("add" if node.op == "sum" else "maximum", result, other)
        return result


def _indices(node: Expression) -> Array:
    return np.arange(node.size).reshape(node.shape)


def _entries(formula: Formula) -> list[Formula]:
    return [part for part in parts(formula) if part.op == "entry"]


def _addends(root: Expression, sign: float) -> Iterator[tuple[float, Expression]]:
    """Expressions whose elements add up to the root, with their factors. Each is then priced its own way."""
    pending = [(sign, root)]
    while pending:
        factor, node = pending.pop()
        op, args = node.op, node.args
        scalars = [arg for arg in args if arg.op == "constant" and not arg.shape]
        if op == "sum" or (op == "view" and node.detail[0] in ("reshape", "transpose")):
            pending.append((factor, args[0]))
        elif op == "join":
            pending += [(factor, arg) for arg in args]
        elif op == "negative":
            pending.append((-factor, args[0]))
        elif op in ("add", "subtract") and all(arg.shape == node.shape for arg in args):
            pending += [(factor if op == "add" else -factor, args[1]), (factor, args[0])]
        elif op == "multiply" and scalars:
            pending.append((factor * scalars[0].detail.item(), args[args[0] is scalars[0]]))
        elif op == "divide" and scalars and scalars[0] is args[1] and args[1].detail:
            pending.append((factor / args[1].detail.item(), args[0]))
        else:
            yield factor, node
