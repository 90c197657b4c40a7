"""Functions and methods that run compiled when their arguments allow it, and as written otherwise."""

import functools
import inspect
import os
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar, cast, overload

import numpy as np

from heurx.compiler.fingerprint import Fingerprint
from heurx.compiler.layout import kind_of
from heurx.compiler.overhead import overhead

F = TypeVar("F", bound=Callable[..., Any])


class Routine:
    """One Python function, and its machine code for each combination of argument types."""

    interpreting: ClassVar[bool] = os.environ.get("HEURX_INTERPRET", "0") not in ("", "0")

    def __init__(self, function: Any, unchecked: bool, fastmath: bool, inline: bool | None) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        self.unchecked, self.fastmath, self.inline = unchecked, fastmath, inline
        self.switches = (unchecked, fastmath, inline)
        self.fingerprint = Fingerprint(lambda: [self])
        self._entries: dict[Any, Callable[..., Any]] = {}

    def __get__(self, part: object, owner: type | None = None) -> Any:
        return self if part is None else types.MethodType(self, part)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self.interpreting:
            with np.errstate(all="ignore"):
                return self.py_func(*arguments, **named)
        if named or self.py_func.__defaults__:
            bound = inspect.signature(self.py_func).bind(*arguments, **named)
            bound.apply_defaults()
            arguments = bound.args
        kinds = tuple(map(kind_of, arguments))
        if None in kinds:
            return self.py_func(*arguments)
        key = (self.fingerprint.digest(), kinds)
        if key not in self._entries:
            with overhead():
                from heurx.compiler.backend.entry import entry_point

                self._entries[key] = entry_point(self, kinds)
        return _owned(self._entries[key](arguments))

    def __reduce__(self) -> str:
        return str(self.py_func.__qualname__)


@overload
def helper(function: F, /) -> F: ...
@overload
def helper(*, unchecked: bool = ..., fastmath: bool = ..., inline: bool | None = ...) -> Callable[[F], F]: ...
def helper(
    function: Any = None, /, *, unchecked: bool = False, fastmath: bool = False, inline: bool | None = None
) -> Any:
    """Let compiled code call a function, or give one method of a part its own switches.

    `unchecked` drops bounds checks, `fastmath` lets sums be reordered and so vectorised (and assumes that
    no value is infinite), and `inline` overrides the rule that only short functions are always inlined.
    """
    wrap = functools.partial(Routine, unchecked=unchecked, fastmath=fastmath, inline=inline)
    return wrap if function is None else wrap(function)


def in_python(method: F) -> F:
    """Keep one method of a part in Python.

    Compiled code can still call it, with numbers or tuples of them, if it is annotated to return float,
    int, bool or None. Its exceptions, Ctrl-C included, pass through the compiled loop.
    """
    cast(Any, method).stays_in_python = True
    return method


@contextmanager
def interpreted() -> Iterator[None]:
    """Run everything uncompiled, for debuggers, tracebacks and coverage. So does HEURX_INTERPRET=1."""
    before, Routine.interpreting = Routine.interpreting, True
    try:
        yield
    finally:
        Routine.interpreting = before


def _owned(result: Any) -> Any:
    """Compiled code borrows its arrays, so one that it returns would outlive its memory."""
    if isinstance(result, tuple):
        return tuple(map(_owned, result))
    if isinstance(result, np.ndarray) and result.base is None and not result.flags.owndata:
        return result.copy()
    return result
