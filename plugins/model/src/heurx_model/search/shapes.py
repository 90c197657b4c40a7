"""Derives the kinds of move that suit the decisions' shapes, and the sums that rules fix."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from heurx import Array

from ..decisions import ArrayDecision, Integers
from ..graph.expression import Expression
from ..graph.node import ordered

ACTIONS = CHANGE, STEP, COPY, FILL, SWAP, RECTANGLE, CHAIN, TRANSFER, SHIFT, REVERSE = range(10)
_LONGEST_BLOCK = 7
_FEW_VALUES = 6


class Operator(NamedTuple):
    """One kind of move, on the `size` places from `first` on, whose cells take so many `values`.

    The second place lies at most `reach` from the first, along an axis of this `stride` and `length`. A
    block of at most `block` places runs along another, or the same. `twin` is how far on the same element of
    a second decision lies, which has `twin_count` values and changes too; 0 for none.
    """

    action: int
    first: int
    size: int
    values: int
    stride: int = 1
    length: int = 1
    reach: int = 1
    block: int = 1
    block_stride: int = 1
    block_length: int = 1
    twin: int = 0
    twin_count: int = 0
    basic: int = 0


ACTION, FIRST, SIZE, COUNT, STRIDE, LENGTH, REACH = range(7)
BLOCK, BLOCK_STRIDE, BLOCK_LENGTH, TWIN, TWIN_COUNT, BASIC = range(7, 13)


def operators(decisions: Sequence[ArrayDecision], rules: Sequence[Expression]) -> tuple[Array, Array]:
    """A table of operators, and the cell at each place. An order's places leave out its pinned cells."""
    found: list[Operator] = []
    places: list[Array] = []
    cell, summed = 0, _summed(rules)
    alike: dict[tuple[int, ...], list[Operator]] = {}
    for decision in decisions:
        first, labels = sum(map(len, places)), isinstance(decision, Integers)
        places.append(cell + (np.arange(len(decision.pins)) if labels else decision.free))
        cell += len(decision.pins)
        plain = Operator(CHANGE, first, len(places[-1]), decision.count)
        if not labels:
            found += _on_an_order(plain)
        elif decision.count > 1 and len(decision.free):
            found += _on_labels(plain, decision.shape, decision.expression in summed)
            for other in alike.setdefault(decision.shape, [])[-2:]:
                twins = other._replace(twin=first - other.first, twin_count=decision.count)
                found += [twins, *_along(twins._replace(action=SWAP), 1, plain.size, near=False)]
            alike[decision.shape].append(plain)
    # With nothing left to decide, the only move changes nothing.
    table = np.array(found or [Operator(CHANGE, cell, 0, 1, basic=1)], np.int64)
    return table, np.concatenate(places).astype(np.uint32)


def _on_an_order(plain: Operator) -> Iterator[Operator]:
    for action in (SWAP, SHIFT, REVERSE):
        for operator in _along(plain._replace(action=action), 1, plain.size):
            yield operator._replace(basic=int(action == SWAP and operator.reach == plain.size - 1))
    yield from _along(plain._replace(action=SHIFT, block=min(_LONGEST_BLOCK, plain.size)), 1, plain.size)


def _on_labels(plain: Operator, shape: tuple[int, ...], summed: bool) -> Iterator[Operator]:
    axes = [(math.prod(shape[axis + 1 :]), length) for axis, length in enumerate(shape) if length > 1]
    yield plain._replace(basic=1)
    if plain.values > _FEW_VALUES:
        yield plain._replace(action=STEP)
        yield from _along(plain._replace(action=COPY), 1, plain.size, near=False)
    for stride, length in [*axes, *[(1, plain.size)] * (len(axes) > 1)]:
        yield from _along(plain._replace(action=SWAP), stride, length, near=length < plain.size)
        if summed and plain.values > 2:
            yield from _along(plain._replace(action=TRANSFER), stride, length, near=False)
    if len(axes) == 1 and plain.values > 2:
        yield from _along(plain._replace(action=CHAIN), *axes[0], near=False)
    for stride, length in axes:
        blocks = plain._replace(block=min(_LONGEST_BLOCK, length), block_stride=stride, block_length=length)
        yield blocks._replace(action=FILL)
        yield plain._replace(
            action=SHIFT, stride=stride, length=length, reach=min(_LONGEST_BLOCK, length - 1)
        )
        for across in axes if len(axes) > 1 else ():
            yield from _along(blocks._replace(action=SWAP), *across, near=False)
            if across[0] > stride:
                yield from _along(blocks._replace(action=RECTANGLE), *across, near=False)
                yield from _along(blocks._replace(action=SWAP, block=length), *across, near=False)


def _along(operator: Operator, stride: int, length: int, near: bool = True) -> Iterator[Operator]:
    """One operator for any distance, and with `near` one for each smaller order of magnitude."""
    reaches = [4**power for power in range(1, 12) if near and 2 * 4**power < length]
    for reach in [*reaches, length - 1] if length > 1 else ():
        yield operator._replace(stride=stride, length=length, reach=reach)


def _summed(rules: Sequence[Expression]) -> set[Expression]:
    """The decisions whose own values some rule adds up. Moving an amount between two cells keeps the sum."""
    sums = [node.args[0] for node in ordered(rules) if node.op == "sum"]
    plain = ("view", "add", "subtract", "multiply")
    return {
        node for node in ordered(sums, lambda n: n.args if n.op in plain else ()) if node.op == "decision"
    }
