"""The plain numpy evaluation. It judges every result, and shares no code with the generated deltas."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from heurx import Array

from .expression import Expression
from .indexing import out_of_range
from .node import ordered
from .operations import OPERATIONS
from .scans import Step
from .views import applied


class Evaluation:
    """The values of expressions, given each decision's by name.

    A ragged value is flat: the positions of the first list, then those of the second, and so on.
    """

    def __init__(self, decisions: Mapping[str, Any]) -> None:
        self._decisions = decisions
        self._known: dict[Expression, Any] = {}

    def __call__(self, expression: Expression) -> Array:
        with np.errstate(all="ignore"):
            for node in ordered([expression], lambda node: () if node in self._known else node.args):
                if node not in self._known:
                    self._known[node] = self._compute(node)
        return self._of(expression)

    def owners(self, expression: Expression) -> Array:
        """The list to which each position of a ragged value belongs."""
        return np.asarray(self._decisions[expression.ragged.name].owners)

    def _of(self, node: Expression) -> Array:
        return np.asarray(self._known[node][0] if node.op == "scan" else self._known[node], node.dtype)

    def _compute(self, node: Expression) -> Any:
        op, args = node.op, node.args
        if op == "constant":
            return node.detail
        if op == "decision":
            value = self._decisions[node.detail.name]
            return value.values if node.ragged else value
        if op == "lists":
            return getattr(self._decisions[args[0].detail.name], node.detail)
        if op == "state":
            return self._known[args[0]][node.detail]
        if op == "view":
            return applied(node.detail, self._of(args[0]))
        if op == "join":
            return np.concatenate([self._of(arg) for arg in args], node.detail)
        if op in ("sum", "max"):
            return self._reduce(op, args[0])
        if op == "bincount":
            return _bincount(node, *map(self._of, args))
        if op == "scan":
            return self._scan(node)
        if op == "lookup":
            table = args[0].detail if args[0].op == "constant" else self._of(args[0])
            return _lookup(node, table, self._aligned(node, args[1:]))
        return OPERATIONS[op].function(*self._aligned(node, args))

    def _aligned(self, node: Expression, args: Iterable[Expression]) -> list[Array]:
        """Beside a ragged operand, a value for each list is repeated for each of its positions."""
        if not node.ragged:
            return [self._of(arg) for arg in args]
        owners, count = self.owners(node), node.shape[0]
        return [
            self._of(a) if a.ragged else np.broadcast_to(self._of(a), (count, 1))[owners, 0] for a in args
        ]

    def _reduce(self, op: str, source: Expression) -> Array:
        values = self._of(source)
        if not source.ragged:
            return np.asarray(values.sum(-1) if op == "sum" else values.max(-1))
        owners, result = self.owners(source), np.zeros(source.shape[0], source.dtype)
        if op == "max":
            result[owners] = values
        (np.add if op == "sum" else np.maximum).at(result, owners, values)
        return result

    def _scan(self, node: Expression) -> list[Array]:
        step: Step = node.detail
        count, rows = len(step.states), math.prod(node.shape[:-1])
        inputs = self._aligned(node, node.args[count:])
        if node.ragged:
            lengths = np.bincount(self.owners(node), minlength=rows)
        else:
            lengths = np.full(rows, node.shape[-1])
            inputs = [np.broadcast_to(values, node.shape).ravel() for values in inputs]
        starts, program = np.cumsum(lengths) - lengths, step.program()
        states = [
            np.broadcast_to(self._of(start), node.shape[:-1]).astype(state.dtype).ravel()
            for start, state in zip(node.args, step.states, strict=False)
        ]
        memory = [np.tile(array.detail.astype(array.dtype), (rows, 1)) for array in step.memory]
        histories = [np.zeros(lengths.sum(), state.dtype) for state in states]
        for position in range(lengths.max(initial=0)):
            going = np.flatnonzero(lengths > position)
            here = starts[going] + position
            given = [state[going] for state in states] + [values[here] for values in inputs]
            known = dict(zip(step.states + step.inputs, given, strict=True))
            _run(program, known, memory, going)
            for state, history, result in zip(states, histories, step.results, strict=True):
                state[going] = history[here] = known[result]
        return histories if node.ragged else [history.reshape(node.shape) for history in histories]


def _run(program: list[Expression], known: dict[Expression, Any], memory: list[Array], rows: Array) -> None:
    """One step, in several rows at once."""
    for node in program:
        args = [known[arg] for arg in node.args]
        if node.op == "constant":
            known[node] = node.detail if node.shape else node.dtype(node.detail)
        elif node.op in ("load", "store"):
            array = memory[node.detail]
            _require_within(node, args[0], 0, array.shape[1])
            if node.op == "store":
                array[rows, args[0]] = args[1]
            known[node] = array[rows, args[0]]
        elif node.op != "parameter":
            value = (
                _lookup(node, args[0], args[1:])
                if node.op == "lookup"
                else OPERATIONS[node.op].function(*args)
            )
            known[node] = np.asarray(value, node.dtype)


def _lookup(node: Expression, table: Array, indices: list[Array]) -> Any:
    for axis, index in enumerate(indices):
        _require_within(node, index, axis, table.shape[axis])
    return table[tuple(indices)]


def _require_within(node: Expression, index: Array, axis: int, length: int) -> None:
    wrong = np.extract((index < 0) | (index >= length), index)
    if len(wrong):
        raise out_of_range(wrong[0], axis, length, node.place)


def _bincount(node: Expression, labels: Array, weights: Array) -> Array:
    _require_within(node, labels, node.ndim - 1, node.detail)
    rows = math.prod(node.shape[:-1])
    totals = np.zeros(node.size, node.dtype)
    np.add.at(totals, (np.arange(rows).reshape(*node.shape[:-1], 1) * node.detail + labels), weights)
    return totals.reshape(node.shape)
