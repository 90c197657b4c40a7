"""The graph as plain data, from which a model's checksum is taken."""

from collections.abc import Sequence
from typing import Any

from .expression import Expression
from .node import ordered


def described(roots: Sequence[Expression]) -> list[Any]:
    """It covers every operation and all data, but not where in the user's files they were written."""
    nodes = ordered(roots)
    numbers = {node: number for number, node in enumerate(nodes)}
    lines = [[node.op, node.shape, [numbers[arg] for arg in node.args], _detail(node)] for node in nodes]
    return [lines, [numbers[root] for root in roots]]


def _detail(node: Expression) -> Any:
    detail = node.detail
    if node.op == "scan":
        return described([*detail.states, *detail.inputs, *detail.memory, *detail.effects, *detail.results])
    if node.op == "view" and detail[0] == "index":
        return [item if hasattr(item, "dtype") else repr(item) for item in detail[1]]
    return detail.name if node.op == "decision" else detail
