"""The nodes of the expression graph, apart from the operators that build them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..errors import ModelError, users_line
from .operations import Bounds, Kind

Shape: TypeAlias = tuple[int, ...]
T = TypeVar("T")

RAGGED = -1
"""The length of an axis whose rows are lists."""
MOST_ELEMENTS = 10_000_000
_LARGEST_WHOLE_NUMBER = 2**63


class Node:
    """`op` applied to `args`. Its values lie from `low` to `high`: certainly if `proven`, else by estimate.

    `ragged` is the lists decision whose lists are its rows, if there is one. `place` is the user's line.
    """

    def __init__(
        self,
        op: str,
        args: Sequence[Any],
        shape: Shape,
        kind: Kind,
        bounds: Bounds,
        detail: Any = None,
        ragged: Any = None,
    ) -> None:
        self.op, self.args, self.shape, self.kind = op, tuple(args), tuple(shape), kind
        self.detail, self.ragged, self.place = detail, ragged, users_line()
        self.low, self.high = bounds
        self.proven: bool = all(arg.proven for arg in args)
        if op != "constant" and self.size > MOST_ELEMENTS:
            raise ModelError(
                f"an expression of shape {self.shape} has {self.size:,} elements, "
                f"and the most is {MOST_ELEMENTS:,}",
                "count with bincount, or index only the pairs that matter, instead of broadcasting all",
            )
        if kind == "int" and max(-self.low, self.high) >= _LARGEST_WHOLE_NUMBER:
            raise ModelError(
                f"this can reach {max(self.low, self.high, key=abs):.3g}; whole numbers overflow at 9.2e18",
                "use smaller units, or real numbers: multiply an operand by 1.0",
            )

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements; for lists, the most that there can be."""
        return int(self.ragged.positions) if self.ragged else math.prod(self.shape)

    @property
    def bounds(self) -> Bounds:
        return self.low, self.high

    @property
    def dtype(self) -> Any:
        """How values are held: truth is 0 or 1."""
        return np.float64 if self.kind == "real" else np.int64

    def __repr__(self) -> str:
        return f"<{self.kind} expression of shape {spelled(self.shape)}: {self.op}>"


def spelled(shape: Shape) -> str:
    return str(shape).replace(str(RAGGED), "ragged")


def ordered(roots: Iterable[T], operands: Callable[[Any], Iterable[T]] = lambda node: node.args) -> list[T]:
    """All that the roots reach, operands first. It does not recurse, as sums made in a loop are deep."""
    order: list[T] = []
    seen: set[int] = set()
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, expanded = pending.pop()
        if expanded:
            order.append(node)
        elif id(node) not in seen:
            seen.add(id(node))
            pending += [(node, True), *((operand, False) for operand in reversed(list(operands(node))))]
    return order
