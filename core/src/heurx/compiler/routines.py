"""Functions and methods that run compiled when their arguments allow it, and as written otherwise."""

import functools
import inspect
import os
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from typing import Any, ClassVar, TypeVar, cast, overload

import numpy as np

from heurx.compiler import programs
from heurx.compiler.layout import kind_of, packed, words_of
from heurx.compiler.references import is_users, package_of
from heurx.compiler.scopes import scope_of
from heurx.compiler.sources import Source, source_of
from heurx.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])

# While a context is interpreted, this holds it as it was before.
_outside: ContextVar[Context | None] = ContextVar("outside", default=None)


class Routine(Source):
    """One Python function, and its machine code for each combination of argument types."""

    interpreting: ClassVar[bool] = any(
        os.environ.get(name, "0") not in ("", "0") for name in ("HEURX_INTERPRET", "NUMBA_DISABLE_JIT")
    )

    def __init__(self, function: Any, unchecked: bool, fastmath: bool, inline: bool | None) -> None:
        marked = source_of(function)
        if not (inspect.isfunction(function) or (marked and not marked.partial)):
            raise InputError(
                f"{function!r:.60} cannot be compiled",
                "mark a function made by `def` or `lambda`; a partial of that is compiled too",
            )
        functools.update_wrapper(self, function)
        super().__init__(marked.py_func if marked else function, unchecked, fastmath, inline)

    def __get__(self, part: object, owner: type | None = None) -> Any:
        return self if part is None else types.MethodType(self, part)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if _outside.get() is not None:
            return self.py_func(*arguments, **named)
        if self.interpreting:
            with np.errstate(all="ignore"):
                return self.py_func(*arguments, **named)
        values = (*arguments, *named.values())
        request = self.request(values, tuple(named))
        if request is None:
            return self.py_func(*arguments, **named)
        images = [value.native_image for value in values if hasattr(type(value), "native_image")]
        for image in images:
            for link in image.links:
                link.prepare()
        program = programs.loaded(request)
        if program is None:
            program = programs.program_for(lambda: cast(Any, self.request(values, tuple(named))))
            request = cast(programs.Request, self.request(values, tuple(named)))
        words = packed(request.scope.address) + b"".join(map(words_of, request.kinds, values))
        return program.run(words, images)

    def request(self, values: tuple[Any, ...], names: tuple[str, ...] = ()) -> programs.Request | None:
        """The program that these arguments need, the last of which have `names`; None if they need Python."""
        kinds = tuple(map(kind_of, values))
        return None if None in kinds else programs.Request(scope_of(self), kinds, names)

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

    Compiled code can still call it, with parts, numbers or tuples of numbers, if it is annotated to return
    float, int, bool or None. Its exceptions, Ctrl-C included, pass through the compiled loop.
    """

    # Only core's methods and a user's call the user's code. A plugin's may be a whole search.
    leaves_the_run = is_users(method) or package_of(method) == "heurx"

    @functools.wraps(method)
    def from_python(*arguments: Any, **named: Any) -> Any:
        outside = _outside.get() if leaves_the_run else None
        return method(*arguments, **named) if outside is None else outside.run(method, *arguments, **named)

    cast(Any, from_python).stays_in_python = method
    return cast(F, from_python)


@contextmanager
def interpreted() -> Iterator[None]:
    """Run everything uncompiled, for debuggers, tracebacks and coverage. So does HEURX_INTERPRET=1."""
    before, Routine.interpreting = Routine.interpreting, True
    try:
        yield
    finally:
        Routine.interpreting = before


@contextmanager
def interpreted_here() -> Iterator[None]:
    """As `interpreted`, but not for other threads, nor for the user's functions that a run calls."""
    token = _outside.set(copy_context())
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _outside.reset(token)


def compile_ahead(calls: Iterable[tuple[Any, ...]]) -> None:
    """Have the code ready for some calls, each a method of a part followed by its arguments."""
    if not is_interpreting():
        methods = (call for call in calls if isinstance(getattr(call[0], "__func__", None), Routine))
        requests = (method.__func__.request((method.__self__, *rest)) for method, *rest in methods)
        programs.prepare([request for request in requests if request])


def is_interpreting() -> bool:
    return Routine.interpreting or _outside.get() is not None
