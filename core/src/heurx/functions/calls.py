"""Parts that call a user's function: compiled if the user marked it so, and otherwise in Python."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from heurx.compiler import Array, compiled, copy_into, helper, in_python
from heurx.compiler.routines import Routine
from heurx.errors import InputError
from heurx.functions.arguments import reads_only_items
from heurx.protocols.neighbourhood import Move

Function = Callable[..., Any]


class Measure(Protocol):
    def value(self) -> float:
        """The function's value for the current solution."""

    def exact_value(self) -> float:
        """The same, for the result."""


class Delta(Protocol):
    name: str

    def of(self, move: Move) -> float:
        """The function's value for the current solution and the numbers of a move."""


def measure(function: Function, values: Array, as_list: bool | None) -> Measure:
    """The function gets a copy of `values`, which it may change."""
    if routine := _marked(function):
        return _compiled_measure(routine)(values, values.copy())  # type: ignore[no-any-return]
    as_list = reads_only_items(function) if as_list is None else as_list
    return _PythonMeasure(function, values.tolist if as_list else values.copy)


def delta(function: Function, values: Array) -> Delta:
    """The function gets `values` read-only, since a copy would cost what a delta saves."""
    view = values.view()
    view.flags.writeable = False
    if routine := _marked(function):
        return _compiled_delta(routine)(name_of(function), view)  # type: ignore[no-any-return]
    return _PythonDelta(name_of(function), function, view)


def name_of(function: Function) -> str:
    return getattr(function, "__name__", type(function).__name__)


def number_from(function: Function, returned: Any) -> float:
    try:
        if not isinstance(returned, (str, bytes, complex)):
            return float(returned)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name_of(function)} returned {returned!r:.80}", "make it return one real number")


@compiled
class _PythonMeasure:
    function: Function
    argument: Callable[[], Any]

    @in_python
    def value(self) -> float:
        returned = self.function(self.argument())
        return returned if isinstance(returned, float) else number_from(self.function, returned)

    @in_python
    def exact_value(self) -> float:
        """A whole number stays one, however large."""
        returned = self.function(self.argument())
        return (
            int(returned) if isinstance(returned, int | np.integer) else number_from(self.function, returned)
        )


@compiled
class _PythonDelta:
    name: str
    function: Function
    values: Array

    @in_python
    def of(self, move: Move) -> float:
        return number_from(self.function, self.function(self.values, *move))


def _marked(function: Function) -> Routine | None:
    """What `heurx.helper` or `numba.njit` made, as a routine; None for anything else."""
    if isinstance(function, Routine):
        return function
    options, source = getattr(function, "targetoptions", {}), getattr(function, "py_func", None)
    if not (options.get("nopython") and inspect.isfunction(source)):
        return None
    # These mean something only to numba's own dispatcher, so that is called, from Python.
    if options.get("parallel") or getattr(function, "locals", None) or _calls_itself(source):
        return None
    return _as_routine(source, options.get("fastmath") is True)


def _calls_itself(function: Any) -> bool:
    return function.__name__ in (*function.__code__.co_names, *function.__code__.co_freevars)


@lru_cache(maxsize=64)
def _as_routine(source: Function, fastmath: bool) -> Routine:
    # A dispatcher keeps the globals of its first call, and the cache would file that code under today's.
    return Routine(source, unchecked=False, fastmath=fastmath, inline=None)


@lru_cache(maxsize=64)
def _compiled_measure(function: Routine) -> Any:
    @compiled
    class CompiledMeasure:
        values: Array
        copy: Array

        @helper(inline=False)
        def value(self) -> float:
            copy_into(self.copy, self.values)
            return float(function(self.copy))

        @in_python
        def exact_value(self) -> float:
            return self.value()

    return CompiledMeasure


@lru_cache(maxsize=64)
def _compiled_delta(function: Routine) -> Any:
    @compiled
    class CompiledDelta:
        name: str
        values: Array

        def of(self, move: Move) -> float:
            return float(function(self.values, *move))

    return CompiledDelta
