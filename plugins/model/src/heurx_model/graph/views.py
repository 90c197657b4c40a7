"""Rearrangements that do not depend on the decisions. numpy itself works out where each element goes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heurx import Array

from ..errors import ModelError
from .elementwise import constant, expression_of
from .expression import Expression
from .operations import Kind

_VIEWS: dict[str, Callable[[Array, Any], Array]] = {
    "index": lambda array, key: array[key],
    "windows": lambda array, size: sliding_window_view(array, *size),
    "reshape": np.reshape,
    "transpose": np.transpose,
    "moveaxis": lambda array, axes: np.moveaxis(array, *axes),
    "broadcast": np.broadcast_to,
    "roll": lambda array, shift: np.roll(array, *shift),
}


def applied(detail: tuple[str, Any], array: Array) -> Array:
    return np.asarray(_VIEWS[detail[0]](array, detail[1]))


def view(source: Expression, name: str, argument: Any) -> Expression:
    require_dense(source, "indexed or rearranged")
    data = source.detail if source.op == "constant" else np.broadcast_to(False, source.shape)
    try:
        result = applied((name, argument), data)
    except (IndexError, ValueError, TypeError) as error:
        raise ModelError(str(error), f"the expression has the shape {source.shape}") from None
    if source.op == "constant":
        return constant(result)
    return Expression("view", [source], result.shape, source.kind, source.bounds, (name, argument))


def axis_last(source: Expression, axis: int) -> Expression:
    return source if source.ndim and axis in (-1, source.ndim - 1) else view(source, "moveaxis", (axis, -1))


def spread(source: Expression, shape: tuple[int, ...]) -> Expression:
    return source if source.shape == shape else view(source, "broadcast", shape)


def concatenate(pieces: Sequence[Any], axis: int = 0) -> Expression:
    args = [expression_of(piece) for piece in pieces]
    for arg in args:
        require_dense(arg, "joined")
    try:
        shape = np.concatenate([np.broadcast_to(False, arg.shape) for arg in args], axis).shape
    except ValueError as error:
        raise ModelError(str(error), "give pieces that differ in length only along the axis") from None
    kinds = {arg.kind for arg in args}
    kind: Kind = "real" if "real" in kinds else "int" if "int" in kinds else "bool"
    bounds = min(arg.low for arg in args), max(arg.high for arg in args)
    return Expression("join", args, shape, kind, bounds, axis)


def stack(pieces: Sequence[Any], axis: int = 0) -> Expression:
    return concatenate([view(expression_of(p)[None], "moveaxis", (0, axis)) for p in pieces], axis)


def require_dense(source: Expression, what: str) -> None:
    if source.ragged:
        raise ModelError(
            f"lists differ in length, so they cannot be {what}",
            "sum along them first, or pick positions by np.where with .index, .position or .previous",
        )
