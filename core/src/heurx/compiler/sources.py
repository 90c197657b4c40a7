"""Python functions that are marked for compiling, whether by heurx or by numba."""

import functools
import inspect
import sys
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

OMITTED = object()


class Source:
    """A function and how to compile it.

    `numba_options` are those of the `numba.njit` that marked it, and `partial` gives some of its arguments.
    """

    def __init__(
        self, function: Any, unchecked: bool = False, fastmath: Any = False, inline: bool | None = None
    ) -> None:
        self.py_func, self.unchecked, self.fastmath, self.inline = function, unchecked, fastmath, inline
        self.signatures: Sequence[Any] = ()
        self.numba_options: Mapping[str, Any] = {}
        self.partial: functools.partial[Any] | None = None
        self.known_scope: Any = None

    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.py_func, follow_wrapped=False).parameters

    def defaults(self) -> dict[str, Any]:
        """The value of each parameter that a caller may leave out."""
        function, code = self.py_func, self.py_func.__code__
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
        defaults |= function.__kwdefaults__ or {}
        if self.partial:
            defaults |= dict(zip(positional, self.partial.args, strict=False)) | self.partial.keywords
        return defaults

    def bind(self, arguments: Sequence[Any], named: Mapping[str, Any]) -> Sequence[Any]:
        """An argument for each parameter: OMITTED where the default applies, and a list for `*rest`."""
        code = self.py_func.__code__
        if self.partial:
            arguments = [*[OMITTED] * len(self.partial.args), *arguments]
            named = {**dict.fromkeys(self.partial.keywords, OMITTED), **named}
        starred = code.co_flags & inspect.CO_VARARGS
        if len(arguments) == code.co_argcount and not (named or code.co_kwonlyargcount or starred):
            return arguments
        parameters = self.parameters()
        given = inspect.Signature(list(parameters.values())).bind(*arguments, **named).arguments
        return [
            list(given.get(name, ())) if it.kind is it.VAR_POSITIONAL else given.get(name, OMITTED)
            for name, it in parameters.items()
        ]


def source_of(value: Any) -> Source | None:
    """The source behind a helper, a function that numba marked, or a partial of either."""
    if isinstance(value, Source):
        return value
    if isinstance(value, functools.partial):
        inner = source_of(value.func)
        if inner is None or len(value.args) > inner.py_func.__code__.co_argcount:
            return None
        source = Source(inner.py_func, inner.unchecked, inner.fastmath, inner.inline)
        source.signatures, source.numba_options, source.partial = inner.signatures, inner.numba_options, value
        return source
    numba = numba_objects()
    return numba.source_of(value) if numba else None


def numba_objects() -> ModuleType | None:
    """The module that knows numba's decorators. Until numba is imported, nothing can have been marked."""
    if "numba" not in sys.modules:
        return None
    from heurx.compiler.backend import marked

    return marked
