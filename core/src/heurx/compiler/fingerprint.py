"""A digest of all that numba would freeze: bytecode, and the globals, closures and defaults it reaches."""

import enum
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_LIBRARIES = frozenset({"numpy", "numba", "scipy", *sys.stdlib_module_names})
_CONSTANTS = (int, float, complex, str, bytes, np.generic, np.dtype, type(None))


class Fingerprint:
    """The digest of some functions, worked out again only after something that they reach has changed."""

    def __init__(self, roots: Callable[[], Iterable[object]]) -> None:
        self._roots = roots
        self._known: tuple[str, _Walk] | None = None

    def digest(self) -> str:
        if self._known is None or not self._known[1].still_holds():
            walk = _Walk()
            self._known = digest_of([walk.describe(root) for root in self._roots()]), walk
        return self._known[0]


def digest_of(description: object) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()[:32]


@cache
def names_in(code: CodeType) -> tuple[str, ...]:
    """The global and attribute names that a function uses."""
    inner = (name for constant in code.co_consts if inspect.iscode(constant) for name in names_in(constant))
    return tuple(sorted({*code.co_names, *inner}))


class _Walk:
    def __init__(self) -> None:
        self.seen: dict[object, int] = {}
        self.watched: list[tuple[Callable[[], object], object]] = []
        self.arrays: list[tuple[Any, str]] = []

    def still_holds(self) -> bool:
        for read, value in self.watched:
            if read() is not value:
                return False
        return all(_contents(array) == contents for array, contents in self.arrays)

    def describe(self, value: Any, names: tuple[str, ...] = ()) -> object:
        if isinstance(value, enum.Enum):
            return repr(value), repr(value.value)
        if isinstance(value, _CONSTANTS):
            return repr(value)
        if isinstance(value, tuple):
            return getattr(value, "_fields", ()), [self.describe(item) for item in value]
        if isinstance(value, np.ndarray):
            self.arrays.append((value, _contents(value)))
            return self.arrays[-1][1]
        if inspect.ismodule(value):
            if _is_library(value.__name__) or self._met((value, names)):
                return value.__name__
            return self._bindings(vars(value), names)
        if inspect.isclass(value):
            members = list(value) if issubclass(value, enum.Enum) else []
            return value.__qualname__, getattr(value, "_fields", ()), self.describe(tuple(members))
        if inspect.isfunction(getattr(value, "py_func", None)):
            switches = getattr(value, "switches", None) or getattr(value, "targetoptions", None)
            return repr(switches), self._function(value.py_func)
        if inspect.isfunction(value) and not _is_library(value.__module__ or ""):
            return self._function(value)
        return getattr(value, "__module__", None), getattr(value, "__name__", type(value).__name__)

    def _function(self, function: FunctionType) -> object:
        if self._met(function):
            return self.seen[function]
        names = names_in(self._watch(partial(getattr, function, "__code__")))
        cells = [self._watch(partial(getattr, cell, "cell_contents")) for cell in function.__closure__ or ()]
        return (
            _code(function.__code__),
            self._bindings(function.__globals__, names),
            [self.describe(value, names) for value in (*cells, *(function.__defaults__ or ()))],
        )

    def _bindings(self, namespace: dict[str, Any], names: tuple[str, ...]) -> object:
        bound = (name for name in names if name in namespace)
        return [(name, self.describe(self._watch(partial(namespace.get, name)), names)) for name in bound]

    def _watch(self, read: Callable[[], Any]) -> Any:
        self.watched.append((read, read()))
        return self.watched[-1][1]

    def _met(self, key: object) -> bool:
        met = key in self.seen
        self.seen.setdefault(key, len(self.seen))
        return met


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def _contents(array: Any) -> str:
    return digest_of((array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).digest()))


def _code(code: CodeType) -> object:
    constants = [_code(c) if inspect.iscode(c) else _constant(c) for c in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, code.co_exceptiontable, constants


def _constant(value: object) -> str:
    # The order of a set's text changes from one process to the next.
    return repr(sorted(map(repr, value)) if isinstance(value, frozenset) else value)
