"""The operations that work element by element: each one's meaning in numpy, in scalar code, and on bounds."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from heurx import helper

Kind: TypeAlias = Literal["bool", "int", "real"]
Bounds: TypeAlias = tuple[float, float]

ANYTHING = (-math.inf, math.inf)
_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 1e-9, 1e-12


class Operation(NamedTuple):
    """`source` is a format of scalar code, in which truth is 0 or 1. A `kind` of None is the operands'."""

    function: Callable[..., Any]
    source: str
    bounds: Callable[..., Bounds]
    kind: Kind | None = None


@helper
def real_excess(value: float, limit: float) -> float:
    """How far `value` is above `limit`, forgiving rounding. What is not a finite number counts as 1."""
    if value <= limit or value - limit <= _RELATIVE_TOLERANCE * min(abs(value), abs(limit)):
        return 0.0
    amount = value - limit
    return 0.0 if amount <= _ABSOLUTE_TOLERANCE else amount if amount < math.inf else 1.0


def _real_excesses(value: Any, limit: Any) -> Any:
    amount = value - limit
    rounding = np.maximum(_RELATIVE_TOLERANCE * np.minimum(abs(value), abs(limit)), _ABSOLUTE_TOLERANCE)
    return np.where((value <= limit) | (amount <= rounding), 0.0, np.where(amount < np.inf, amount, 1.0))


def _span(*values: float) -> Bounds:
    return ANYTHING if any(value != value for value in values) else (min(values), max(values))


def _product(a: Bounds, b: Bounds) -> Bounds:
    return _span(*(x * y if x and y else 0 for x in a for y in b))


def _quotient(a: Bounds, b: Bounds) -> Bounds:
    return ANYTHING if b[0] <= 0 <= b[1] else _span(*(x / y for x in a for y in b))


def _floored(a: Bounds) -> Bounds:
    return float(np.floor(a[0])), float(np.floor(a[1]))


def _magnitude(a: Bounds) -> Bounds:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def _excess(a: Bounds, b: Bounds) -> Bounds:
    return 0, max(1, _span(a[1] - b[0])[1])


def _rising(function: Callable[[Any], Any]) -> Callable[[Bounds], Bounds]:
    def bounds(a: Bounds) -> Bounds:
        with np.errstate(all="ignore"):
            return _span(*function(np.array(a, float)).tolist())

    return bounds


def _power(a: Bounds, b: Bounds) -> Bounds:
    with np.errstate(all="ignore"):
        return ANYTHING if a[0] < 0 else _span(*np.power.outer(np.array(a, float), b).ravel().tolist())


def _test(function: Callable[..., Any], source: str) -> Operation:
    return Operation(function, source, lambda *operands: (0, 1), "bool")


OPERATIONS = {
    "add": Operation(np.add, "({0} + {1})", lambda a, b: _span(a[0] + b[0], a[1] + b[1])),
    "subtract": Operation(np.subtract, "({0} - {1})", lambda a, b: _span(a[0] - b[1], a[1] - b[0])),
    "multiply": Operation(np.multiply, "({0} * {1})", _product),
    "divide": Operation(np.divide, "np.divide({0}, {1})", _quotient, "real"),
    "floor_divide": Operation(np.floor_divide, "({0} // {1})", lambda a, b: _floored(_quotient(a, b))),
    "remainder": Operation(np.remainder, "({0} % {1})", lambda a, b: (min(b[0], 0), max(b[1], 0))),
    "power": Operation(np.float_power, "np.power(float({0}), float({1}))", _power, "real"),
    "negative": Operation(np.negative, "(-{0})", lambda a: (-a[1], -a[0])),
    "absolute": Operation(np.absolute, "abs({0})", _magnitude),
    "square": Operation(np.square, "({0} * {0})", lambda a: _product(_magnitude(a), _magnitude(a))),
    "maximum": Operation(np.maximum, "max({0}, {1})", lambda a, b: (max(a[0], b[0]), max(a[1], b[1]))),
    "minimum": Operation(np.minimum, "min({0}, {1})", lambda a, b: (min(a[0], b[0]), min(a[1], b[1]))),
    "sqrt": Operation(np.sqrt, "np.sqrt(float({0}))", _rising(np.sqrt), "real"),
    "exp": Operation(np.exp, "np.exp(float({0}))", _rising(np.exp), "real"),
    "log": Operation(np.log, "np.log(float({0}))", _rising(np.log), "real"),
    "floor": Operation(np.floor, "np.floor(float({0}))", _floored, "real"),
    "rint": Operation(np.rint, "np.rint(float({0}))", _rising(np.rint), "real"),
    "where": Operation(np.where, "({1} if {0} else {2})", lambda _, a, b: _span(*a, *b)),
    "excess": Operation(lambda a, b: np.maximum(a - b, 0), "max({0} - {1}, 0)", _excess),
    "real_excess": Operation(_real_excesses, "real_excess({0}, {1})", _excess, "real"),
    "less": _test(np.less, "np.int64({0} < {1})"),
    "less_equal": _test(np.less_equal, "np.int64({0} <= {1})"),
    "equal": _test(np.equal, "np.int64({0} == {1})"),
    "not_equal": _test(np.not_equal, "np.int64({0} != {1})"),
    "logical_and": _test(np.logical_and, "({0} & {1})"),
    "logical_or": _test(np.logical_or, "({0} | {1})"),
    "logical_not": _test(np.logical_not, "(1 - {0})"),
}
NAMES_IN_SOURCE = {"np": np, "real_excess": real_excess}
"""The globals that the operations' code needs."""
