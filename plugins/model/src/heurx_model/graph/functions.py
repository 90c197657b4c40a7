"""What Python's operators and numpy's functions mean on expressions."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from heurx.errors import suggest

from ..errors import ModelError
from . import scans, views
from .elementwise import apply, expression_of, truth
from .expression import Expression

_MOST_MULTIPLICATIONS = 8


def call(name: str, *operands: Any, **named: Any) -> Expression:
    if name not in _FUNCTIONS:
        raise ModelError(f"np.{name} does not work on expressions", alternatives(name))
    if "out" in named:
        raise ModelError("a numpy array cannot hold an expression", "write a = a + x instead of a += x")
    function = _FUNCTIONS[name]
    first = operands[0] if name in ("concatenate", "stack", "hstack") else expression_of(operands[0])
    try:
        return function(first, *operands[1:], **named)
    except TypeError:
        parameters = ", ".join(inspect.signature(function).parameters).replace("self", "a")
        raise ModelError(f"np.{name} cannot take these arguments", f"give it ({parameters})") from None


def alternatives(name: str) -> str:
    return f"look its values up in an m.table, carry a state with scan, or {suggest(name, _FUNCTIONS)}"


def _take_along_axis(a: Expression, indices: Any, axis: int = -1) -> Expression:
    key: list[Any] = list(np.indices(a.shape, sparse=True))
    key[axis] = indices
    return a[tuple(key)]


def _logical(op: str, sign: str) -> Callable[..., Expression]:
    def operate(*operands: Any) -> Expression:
        args = [expression_of(operand) for operand in operands]
        if any(arg.kind == "real" or arg.low < 0 or arg.high > 1 for arg in args):
            raise ModelError(
                f"{sign} needs conditions, and got numbers",
                "put each comparison in brackets, as in (x > 0) & (y < 3)",
            )
        return apply(op, *args)

    return operate


def _power(base: Expression, exponent: Any) -> Expression:
    if not isinstance(exponent, int | np.integer) or not 1 <= exponent <= _MOST_MULTIPLICATIONS:
        return apply("power", base, exponent)
    if exponent == 1:
        return base
    even = apply("square", _power(base, exponent // 2))
    return even * base if exponent % 2 else even


def _matmul(a: Expression, b: Any) -> Expression:
    right = expression_of(b)
    if not (1 <= a.ndim <= 2 and 1 <= right.ndim <= 2 and a.shape[-1] == right.shape[0]):
        raise ModelError(
            f"the shapes {a.shape} and {right.shape} have no matrix product",
            "give vectors or matrices, the first as wide as the second is long",
        )
    return (a * right).sum(-1) if right.ndim == 1 else (a[..., None, :] * right.T).sum(-1)


def _where(condition: Expression, x: Any, y: Any) -> Expression:
    return apply("where", truth(condition), x, y)


def _diff(a: Expression, *, axis: int = -1) -> Expression:
    pairs = a.windows(2, axis)
    return pairs[..., 1] - pairs[..., 0]


def _floor(a: Expression) -> Expression:
    return apply("floor", a) if a.kind == "real" else a


def _isin(a: Expression, values: Any) -> Expression:
    return (a[..., None] == np.unique(list(values) if isinstance(values, set) else values)).any(-1)


def _direct(op: str, count: int) -> Callable[..., Expression]:
    return (lambda a: apply(op, a)) if count == 1 else lambda a, b: apply(op, a, b)


_UNARY = "negative absolute square sqrt exp log"
_BINARY = (
    "add subtract multiply divide floor_divide remainder maximum minimum less less_equal equal not_equal"
)
_METHODS = "sum max min mean any all cumsum clip round reshape ravel transpose astype"
_FUNCTIONS: dict[str, Callable[..., Expression]] = {
    **{op: _direct(op, 1) for op in _UNARY.split()},
    **{op: _direct(op, 2) for op in _BINARY.split()},
    **{name: getattr(Expression, name) for name in _METHODS.split()},
    "positive": lambda a: a,
    "greater": lambda a, b: apply("less", b, a),
    "greater_equal": lambda a, b: apply("less_equal", b, a),
    "bitwise_and": _logical("logical_and", "&"),
    "bitwise_or": _logical("logical_or", "|"),
    "bitwise_xor": _logical("not_equal", "^"),
    "invert": _logical("logical_not", "~"),
    "logical_and": lambda a, b: truth(a) & truth(b),
    "logical_or": lambda a, b: truth(a) | truth(b),
    "logical_xor": lambda a, b: truth(a) ^ truth(b),
    "logical_not": lambda a: ~truth(a),
    "power": _power,
    "floor": _floor,
    "ceil": lambda a: -_floor(-a),
    "sign": lambda a: (a > 0) - (a < 0),
    "hypot": lambda a, b: apply("sqrt", apply("square", a) + apply("square", b)),
    "where": _where,
    "matmul": _matmul,
    "dot": _matmul,
    "diff": _diff,
    "isin": _isin,
    "amax": Expression.max,
    "amin": Expression.min,
    "count_nonzero": lambda a, axis=None: truth(a).sum(axis),
    "bincount": lambda a, weights=None, *, minlength: a.bincount(minlength, weights=weights),
    "maximum.accumulate": lambda a, axis=0: scans.accumulate("maximum", a, axis),
    "minimum.accumulate": lambda a, axis=0: scans.accumulate("minimum", a, axis),
    "concatenate": views.concatenate,
    "hstack": lambda arrays: views.concatenate(arrays, int(expression_of(arrays[0]).ndim > 1)),
    "outer": lambda a, b: a.ravel()[:, None] * expression_of(b).ravel(),
    "take_along_axis": _take_along_axis,
    "rint": Expression.round,
    "stack": views.stack,
    "roll": lambda a, shift, axis=None: views.view(a, "roll", (shift, axis)),
    "moveaxis": lambda a, source, destination: views.view(a, "moveaxis", (source, destination)),
    "broadcast_to": lambda a, shape: views.view(a, "broadcast", shape),
    "sliding_window_view": lambda a, window_shape, axis=-1: a.windows(window_shape, axis),
}
