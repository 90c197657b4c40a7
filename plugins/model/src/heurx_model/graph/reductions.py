"""Sums, maxima and counts. In the graph, each works along the last axis."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ..errors import ModelError
from .elementwise import broadcast, constant, expression_of
from .expression import Axes, Expression
from .node import spelled
from .operations import Kind
from .views import axis_last, require_dense, spread


def reduce(op: str, source: Expression, axis: Axes, keepdims: bool) -> Expression:
    try:
        axes = tuple(range(source.ndim)) if axis is None else normalize_axis_tuple(axis, source.ndim)
    except (ValueError, TypeError) as error:
        raise ModelError(str(error), f"the expression has the shape {spelled(source.shape)}") from None
    kept = [axis for axis in range(source.ndim) if axis not in axes]
    if source.ragged:
        if 1 not in axes:
            raise ModelError("lists differ in length, so they have no columns", "use axis=1, along each list")
        result = _along_last(op, source) if kept else _along_last(op, _along_last(op, source))
    else:
        order = [*kept, *sorted(axes)]
        moved = source if order == sorted(order) else source.transpose(order)
        flat = (*(source.shape[axis] for axis in kept), math.prod(source.shape[axis] for axis in axes))
        result = _along_last(op, moved if moved.shape == flat else moved.reshape(flat))
    ones = [1 if axis in axes else length for axis, length in enumerate(source.shape)]
    return result.reshape(ones) if keepdims else result


def _along_last(op: str, source: Expression) -> Expression:
    length = source.size if source.ragged else source.shape[-1]
    if op == "max" and not length:
        raise ModelError("an empty expression has no largest or smallest element", "leave this term out")
    low, high = (min(source.low, 0), max(source.high, 0)) if source.ragged else source.bounds
    kind: Kind = "int" if source.kind == "bool" and op == "sum" else source.kind
    bounds = (low, high) if op == "max" else (low * length, high * length) if length else (0, 0)
    result = Expression(op, [source], source.shape[:-1], kind, bounds)
    if source.op == "constant":
        return constant(source.detail.max(-1) if op == "max" else source.detail.sum(-1, dtype=source.dtype))
    return result


def bincount(labels: Expression, k: Any, axis: int, weights: Any) -> Expression:
    amounts = expression_of(1 if weights is None else weights)
    for operand in (labels, amounts):
        require_dense(operand, "counted by label")
    if labels.kind == "real" or not isinstance(k, int | np.integer) or k < 1:
        raise ModelError("bincount needs whole labels, and how many there are", "write x.bincount(count)")
    if labels.op == "decision" and labels.high >= k:
        raise ModelError(f"a label can be {labels.high}, but bincount has {k} bins", "give a bin to each")
    shape, _ = broadcast([labels, amounts])
    args = [axis_last(spread(operand, shape), axis) for operand in (labels, amounts)]
    *rows, length = args[0].shape
    bounds = (min(amounts.low, 0) * length, max(amounts.high, 0) * length) if length else (0, 0)
    return Expression(
        "bincount", args, (*rows, int(k)), "real" if amounts.kind == "real" else "int", bounds, k
    )
