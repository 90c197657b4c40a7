"""Parts that call a user's function: compiled if the user marked it so, and otherwise in Python."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from heurx.compiler import Array, compiled, copy_into, in_python, linked
from heurx.compiler.links import Link
from heurx.compiler.sources import source_of
from heurx.errors import InputError
from heurx.protocols.neighbourhood import Move

Function = Callable[..., Any]
_USUAL = frozenset({float, np.float64, np.int64})


class Measure(Protocol):
    def value(self) -> float:
        """The function's value for the current solution."""

    def exact_value(self) -> float:
        """The same, for the result. A whole number stays one, however large."""


class Delta(Protocol):
    name: str

    def of(self, move: Move) -> float:
        """The function's value for the current solution and the numbers of a move."""


def is_marked(function: Function) -> bool:
    """Whether `heurx.helper` or numba has marked it for compiling, or it is a partial of such a function."""
    return source_of(function) is not None


def measure(function: Function, values: Array, as_list: bool, args: tuple[Any, ...] = ()) -> Measure:
    """The function gets a copy of `values`, which it may change, and then `args`."""
    if is_marked(function):
        copy = values.copy()
        return _CompiledMeasure(function, linked(function, copy, *args), values, copy)
    return _PythonMeasure(function, values.tolist if as_list else values.copy, args)


def delta(function: Function, values: Array, move: tuple[type, ...], args: tuple[Any, ...] = ()) -> Delta:
    """The function gets `values` read-only, since a copy would cost what a delta saves.

    `move` has the type, int or float, of each number in a move.
    """
    view = values.view()
    view.flags.writeable = False
    if is_marked(function):
        return _CompiledDelta(name_of(function), linked(function, view, *move, *args))
    return _PythonDelta(name_of(function), function, view, args)


def name_of(function: Function) -> str:
    return getattr(getattr(function, "func", function), "__name__", type(function).__name__)


def exact_number_from(function: Function, returned: Any) -> float:
    """One real number, also from a tuple, a list or an array of one, as DEAP and numpy have a cost."""
    number = returned
    if isinstance(returned, tuple | list) and len(returned) == 1:
        number = returned[0]
    if isinstance(number, np.ndarray) and number.size == 1:
        number = number.item()
    try:
        if not isinstance(number, str | bytes | complex | np.ndarray):
            as_float = float(number)
            return int(number) if isinstance(number, int | np.integer) else as_float
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name_of(function)} returned {returned!r:.80}", "make it return one real number")


def number_from(function: Function, returned: Any) -> float:
    usual = type(returned) in _USUAL or (type(returned) is int and returned.bit_length() < 1000)
    return float(returned if usual else exact_number_from(function, returned))


@compiled
class _PythonMeasure:
    function: Function
    argument: Callable[[], Any]
    args: tuple[Any, ...]

    @in_python
    def value(self) -> float:
        returned = self.function(self.argument(), *self.args) if self.args else self.function(self.argument())
        return returned if isinstance(returned, float) else number_from(self.function, returned)

    @in_python
    def exact_value(self) -> float:
        return exact_number_from(self.function, self.function(self.argument(), *self.args))


@compiled
class _PythonDelta:
    name: str
    function: Function
    values: Array
    args: tuple[Any, ...]

    @in_python
    def of(self, move: Move) -> float:
        return number_from(self.function, self.function(self.values, *move, *self.args))


@compiled
class _CompiledMeasure:
    function: Function
    of_copy: Link
    values: Array
    copy: Array

    def value(self) -> float:
        copy_into(self.copy, self.values)
        return float(self.of_copy())

    @in_python
    def exact_value(self) -> float:
        self.copy[:] = self.values
        return exact_number_from(self.function, self.of_copy.exactly())


@compiled
class _CompiledDelta:
    name: str
    function: Link

    def of(self, move: Move) -> float:
        return float(self.function(*move))
