"""Constants, and operations that broadcast."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from heurx import Array

from ..errors import ModelError
from .expression import Expression
from .node import RAGGED, Shape, spelled
from .operations import OPERATIONS, Kind


def constant(data: Any) -> Expression:
    """Data as an expression. It is copied unless it is read-only, so later changes to it do nothing."""
    array = numbers(data)
    if array.flags.writeable:
        array = array.copy()
        array.flags.writeable = False
    kind: Kind = "bool" if array.dtype.kind == "b" else "real" if array.dtype.kind == "f" else "int"
    low, high = (array.min().item(), array.max().item()) if array.size else (0, 0)
    if low != low:
        where = np.argwhere(np.isnan(array))[0].tolist()
        raise ModelError(f"the data holds NaN{f' at {where}' * bool(where)}", "fill in the missing value")
    return Expression("constant", (), array.shape, kind, (low + 0, high + 0), array)


def numbers(data: Any) -> Array:
    try:
        array = np.asarray(data)
    except ModelError:
        raise
    except ValueError:
        raise ModelError("the rows of this data differ in length", "pad them to one length") from None
    if array.dtype.kind not in "biuf":
        raise ModelError(f"{data!r:.60} is not numbers that fit in 64 bits", "give a numeric array")
    return array


def expression_of(value: Any) -> Expression:
    return value if isinstance(value, Expression) else constant(value)


def apply(op: str, *operands: Any) -> Expression:
    """One of `OPERATIONS`. If all the operands are data, so is the result."""
    operation, args = OPERATIONS[op], [expression_of(operand) for operand in operands]
    shape, ragged = broadcast(args)
    kinds = {arg.kind for arg in (args[1:] if op == "where" else args)}
    stays_true_or_false = kinds == {"bool"} and op in ("where", "maximum", "minimum")
    kind = operation.kind or ("real" if "real" in kinds else "bool" if stays_true_or_false else "int")
    low, high = operation.bounds(*(arg.bounds for arg in args))
    if op in ("floor_divide", "remainder") and args[1].low <= 0 <= args[1].high:
        raise ModelError("the divisor can be 0", "keep it positive, as with np.maximum(divisor, 1)")
    if op == "remainder" and kind == "int":
        low, high = low + (low < 0), high - (high > 0)
    result = Expression(op, args, shape, kind, (low, high), ragged=ragged)
    if any(arg.op != "constant" for arg in args):
        return result
    with np.errstate(all="ignore"):
        value = operation.function(*(arg.detail.astype(arg.dtype) for arg in args))
    return constant(np.asarray(value, bool if kind == "bool" else result.dtype))


def broadcast(args: Sequence[Expression]) -> tuple[Shape, Any]:
    """The shape of a result, and the lists decision that its rows follow, if any."""
    shapes = " and ".join(spelled(arg.shape) for arg in args if arg.shape)
    lists = list({id(arg.ragged): arg.ragged for arg in args if arg.ragged}.values())
    if len(lists) > 1:
        raise ModelError(
            f"the lists of {lists[0].name!r} and of {lists[1].name!r} do not line up",
            "sum each along its lists first, or compare their `list_of`",
        )
    if lists:
        count = lists[0].count
        if any(not arg.ragged and arg.shape not in ((), (1,), (1, 1), (count, 1)) for arg in args):
            raise ModelError(
                f"the shapes {shapes} do not broadcast",
                "give one value for each list as values[:, None], or for each item as m.table(values)[lists]",
            )
        return (count, RAGGED), lists[0]
    try:
        return np.broadcast_shapes(*(arg.shape for arg in args)), None
    except ValueError:
        raise ModelError(
            f"the shapes {shapes} do not broadcast",
            "line up their last axes, as in numpy; values[:, None] gives one value to each row",
        ) from None


def truth(value: Any) -> Expression:
    expression = expression_of(value)
    return expression if expression.kind == "bool" else apply("not_equal", expression, 0)


def converted(expression: Expression, dtype: Any) -> Expression:
    kind = np.dtype(dtype).kind
    if kind == "b":
        return truth(expression)
    if kind != "f" and expression.kind == "real":
        raise ModelError("real numbers cannot become whole ones", "round with np.floor or np.ceil")
    return apply("multiply", expression, 1.0 if kind == "f" else 1)
