"""The expression as users see it: an array whose values depend on the decisions."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np

from ..errors import ModelError
from .node import Node

Axes: TypeAlias = int | tuple[int, ...] | None


class _NoSuchMethodError(ModelError, AttributeError):
    pass


def _operator(name: str, reflected: bool = False) -> Callable[..., "Expression"]:
    def operate(*operands: Any) -> "Expression":
        return functions.call(name, *(operands[::-1] if reflected else operands))

    return operate


class Expression(Node):
    """Use it as a numpy array. It has no values of its own: `Model.evaluate` gives them for a solution."""

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", True)
    __pow__, __rpow__ = _operator("power"), _operator("power", True)
    __matmul__, __rmatmul__ = _operator("matmul"), _operator("matmul", True)
    __and__, __rand__ = _operator("bitwise_and"), _operator("bitwise_and", True)
    __or__, __ror__ = _operator("bitwise_or"), _operator("bitwise_or", True)
    __xor__, __rxor__ = _operator("bitwise_xor"), _operator("bitwise_xor", True)
    __neg__, __pos__, __abs__ = _operator("negative"), _operator("positive"), _operator("absolute")
    __invert__ = _operator("invert")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]
    __hash__ = Node.__hash__
    # pandas then leaves `series * expression` to this class.
    __pandas_priority__ = 5000

    def __getitem__(self, key: Any) -> "Expression":
        return indexing.index(self, key)

    def sum(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return reductions.reduce("sum", self, axis, keepdims)

    def max(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return reductions.reduce("max", self, axis, keepdims)

    def min(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return -(-self).max(axis, keepdims)

    def mean(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return self.sum(axis, keepdims) / elementwise.apply("where", True, 1, self).sum(axis, keepdims)

    def any(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return elementwise.truth(self).sum(axis, keepdims) > 0

    def all(self, axis: Axes = None, keepdims: bool = False) -> "Expression":
        return (~elementwise.truth(self)).sum(axis, keepdims) <= 0

    def cumsum(self, axis: int | None = None) -> "Expression":
        return scans.accumulate("add", self, axis)

    def clip(self, min: Any = None, max: Any = None) -> "Expression":
        raised = self if min is None else elementwise.apply("maximum", self, min)
        return raised if max is None else elementwise.apply("minimum", raised, max)

    def bincount(self, k: int, axis: int = -1, weights: Any = None) -> "Expression":
        """The count, or the summed weights, of each label from 0 to k - 1, in a new last axis."""
        return reductions.bincount(self, k, axis, weights)

    def windows(self, width: int, axis: int = -1) -> "Expression":
        """Every stretch of `width` consecutive elements, in a new last axis."""
        return views.view(self, "windows", (width, axis))

    def runs(self, axis: int = -1) -> "scans.Runs":
        """The runs of equal values along an axis."""
        return scans.runs(self, axis)

    def reshape(self, *shape: Any) -> "Expression":
        return views.view(self, "reshape", shape[0] if len(shape) == 1 else shape)

    def ravel(self) -> "Expression":
        return self if self.ndim == 1 else self.reshape(-1)

    flatten = ravel

    def transpose(self, *axes: Any) -> "Expression":
        return views.view(self, "transpose", axes[0] if len(axes) == 1 else axes or None)

    @property
    def T(self) -> "Expression":  # noqa: N802
        return self.transpose()

    def astype(self, dtype: Any) -> "Expression":
        return elementwise.converted(self, dtype)

    def round(self) -> "Expression":
        return self if self.kind != "real" else elementwise.apply("rint", self)

    __round__ = round

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_") or not hasattr(np.ndarray, name):
                raise AttributeError(f"an expression has no attribute {name!r}")
            raise _NoSuchMethodError(f".{name} does not work on expressions", functions.alternatives(name))

    def __len__(self) -> int:
        if not self.shape:
            raise ModelError("a single number has no length", "use it as it is")
        return self.shape[0]

    def __iter__(self) -> Iterator["Expression"]:
        return (self[row] for row in range(len(self)))

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **named: Any) -> "Expression":
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        return functions.call(name, *operands, **named)

    def __array_function__(self, function: Any, types: Any, operands: Any, named: Any) -> Any:
        return functions.call(function.__name__, *operands, **named)

    def __bool__(self) -> NoReturn:
        raise ModelError(
            "an expression is not yet true or false, so `if`, `and`, `or`, `not`, `a < x < b` and "
            "Python's max and min cannot use it",
            "write np.where(condition, a, b), (a < x) & (x < b), | or ~, and np.maximum or np.minimum",
        )

    def __array__(self, *arguments: Any, **named: Any) -> NoReturn:
        raise ModelError(
            "an expression is not yet a number, so numpy arrays, lists and `math` cannot take it",
            "index data as m.table(array)[x], join expressions with np.stack, and use numpy's functions",
        )

    __index__ = __int__ = __float__ = __array__

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise ModelError(
            "an expression cannot be assigned to", "build a new one with np.where, or fix values with m.pin"
        )


# These modules build expressions, so they need the class first.
from . import elementwise, functions, indexing, reductions, scans, views  # noqa: E402
