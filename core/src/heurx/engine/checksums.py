"""Digests by which an instance is known: of its data, and of the user's code that reads them."""

import _thread
import copyreg
import hashlib
import inspect
import logging
import os
import random
import secrets
import sys
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from functools import cached_property
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import attrs
import numpy as np

from heurx.engine.libraries import is_library

_SCALARS = (int, float, complex, str, bytes, np.generic, type(None))
_PLAIN = frozenset({int, float, bool, str, type(None)})
_WITHOUT_DATA = (_thread.LockType, type(_thread.RLock()), logging.Logger, type(os.environ))
_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
# With one of these, a function can reach a name that its bytecode does not spell.
_REFLECTION = frozenset({"eval", "exec", "globals"})
_DEEPEST_PACKAGE = 4
_BOOKKEEPING = frozenset({"_abc_impl", "part_class", "native_image", "__hash__", "__repr__"})


def checksum_of(*data: object) -> str:
    """A digest of arrays, plain values, objects, and functions with the closures and globals that they use.

    For arrays, numbers and text, also in lists and tuples, it is 64 hexadecimal digits. Anything else adds
    "+" and a mark, since an object may hold more than data, such as a count of calls. If something cannot be
    looked into, the mark is "unknown:TYPE:" and a random number, so the checksum equals no other.
    """
    return _Walk().checksum(data)


class _Walk:
    """Feeds values to a digest, depth first and without recursion."""

    def __init__(self) -> None:
        self._digest, self._random_states = hashlib.sha256(), hashlib.sha256()
        # It also keeps the objects alive, or a later one could get the same id.
        self._seen: dict[int, tuple[int, object]] = {}
        self._libraries: dict[int, bool] = {}
        self._plain, self._unknown = True, ""

    def checksum(self, data: Sequence[object]) -> str:
        pending = list(reversed(data))
        while pending:
            value = pending.pop()
            try:
                pending += reversed(self._visit(value))
            except Exception:
                self._unknown = self._unknown or type(value).__name__
        mark = f"unknown:{self._unknown}:{secrets.token_hex(8)}" if self._unknown else ""
        mark = mark or self._random_states.hexdigest()[:8]
        return self._digest.hexdigest() + ("" if self._plain else f"+{mark}")

    def _visit(self, value: Any) -> Sequence[object]:
        """Feed what the value holds itself, and return its members."""
        if isinstance(value, _SCALARS) and not hasattr(value, "__dict__"):
            self._digest.update(f"{value!r};".encode(errors="backslashreplace"))
            return ()
        if type(value) is not tuple and id(value) in self._seen and not (self._plain and _is_array(value)):
            self._plain = False
            return ("again", self._seen[id(value)][0])
        self._seen[id(value)] = len(self._seen), value
        if _is_array(value):
            self._digest.update(f"{value.dtype.str}{value.shape}".encode())
            self._digest.update(np.ascontiguousarray(value).view(np.uint8).data)
            return ()
        if type(value) in (list, tuple):
            if not _PLAIN.issuperset(map(type, value)):
                return (len(value), *value)
            self._digest.update(";".join([str(len(value)), *map(repr, value), ""]).encode())
            return ()
        self._plain = False
        return (type(value).__qualname__, tuple(self._members(value)))

    def _members(self, value: Any) -> Iterator[object]:
        if isinstance(value, _WITHOUT_DATA) or _is_shared(value):
            return
        if isinstance(value, _GENERATORS):
            # An unseeded one differs in each process, and must not hide that all the rest is the same.
            state = value.bit_generator if isinstance(value, np.random.Generator) else value
            self._random_states.update(repr(state.__reduce__()[2]).encode())
        elif isinstance(value, ModuleType):
            yield value.__name__ if self._is_library(vars(value)) else _public(vars(value))
        elif name := self._library_name(value):
            yield name
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, CodeType):
            yield from (value.co_code, value.co_names, value.co_consts, value.co_exceptiontable)
        elif isinstance(value, MethodType):
            yield from (value.__func__, value.__self__)
        elif isinstance(value, type):
            yield from (value.__qualname__, value.__bases__, _public(vars(value)))
        elif isinstance(value, property | cached_property):
            yield value.fget if isinstance(value, property) else value.func
        elif callable(wrapped := _wrapped(value)):
            yield wrapped
        else:
            yield from self._contents(value)

    def _contents(self, value: Any) -> Iterator[object]:
        if not self._is_library(_namespace_of(type(value))):
            # The user's methods read globals, and their __getstate__ may leave data out.
            yield from (type(value), _public(getattr(value, "__dict__", {})))
        if hasattr(value, "part_class"):
            yield [getattr(value, field.name) for field in attrs.fields(type(value))]
        elif type(value) is np.ndarray:
            yield from (str(value.dtype), value.shape, value.tolist())
        elif isinstance(value, Set):
            yield sorted(value, key=_order)
        elif type(value) is dict or type(value).__name__ == "mappingproxy":
            yield from (list(value), list(value.values()))
        elif isinstance(value, ValuesView | memoryview) or type(value).__module__.startswith("numba.typed"):
            yield list(value.items() if isinstance(value, Mapping) else value)
        elif fields := getattr(getattr(value, "_numba_type_", None), "struct", None):
            yield from ([getattr(value, name) for name in fields], value._numba_type_.jit_methods)
        else:
            # What pickle would store covers data frames, sparse matrices, slots and partial functions.
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
            yield (
                reduced
                if isinstance(reduced, str)
                else [*reduced[:3], *(list(i or ()) for i in reduced[3:5])]
            )

    def _function(self, function: FunctionType) -> Iterator[object]:
        names = _names_in(function.__code__)
        cells = [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__, vars(function))
        yield [self._used(value, names) for value in cells]
        if not self._is_library(function.__globals__):
            everything = _REFLECTION.intersection(names)
            yield _public(function.__globals__) if everything else self._bound(function.__globals__, names)

    def _bound(self, namespace: Mapping[str, Any], names: list[str], depth: int = 0) -> list[object]:
        return [(name, self._used(namespace[name], names, depth)) for name in names if name in namespace]

    def _used(self, value: object, names: list[str], depth: int = 0) -> object:
        """Of a module of the user's, only what a function names; of all of it, if it names nothing."""
        if not isinstance(value, ModuleType) or self._is_library(vars(value)) or "getattr" in names:
            return value
        return (depth < _DEEPEST_PACKAGE and self._bound(vars(value), names, depth + 1)) or value

    def _library_name(self, value: Any) -> str | None:
        """That of a function or class which a library defines at the top of a module."""
        if isinstance(value, np.ufunc) and "(vectorized)" not in value.__name__:
            return value.__name__
        if not (callable(value) and isinstance(name := getattr(value, "__qualname__", None), str)):
            return None
        namespace = _namespace_of(value)
        is_there = isinstance(value, type) or namespace.get(name) is value
        return f"{value.__module__}.{name}" if is_there and self._is_library(namespace) else None

    def _is_library(self, namespace: Mapping[str, Any]) -> bool:
        if namespace and id(namespace) not in self._libraries:
            self._libraries[id(namespace)] = is_library(namespace)
        return bool(namespace) and self._libraries[id(namespace)]


def _is_array(value: Any) -> bool:
    return type(value) in (np.ndarray, np.memmap, np.matrix) and value.dtype.kind not in "OTV"


def _is_shared(value: object) -> bool:
    """What belongs to the process, and to no instance."""
    generators = random.random.__self__, np.random.random.__self__  # type: ignore[attr-defined]
    return any(value is shared for shared in (sys.stdout, sys.stderr, *generators))


def _wrapped(value: Any) -> object:
    """The function inside a compiled or cached one, or inside a static or class method."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    is_wrapper = type(value).__module__.partition(".")[0] in ("heurx", "numba", "functools")
    return getattr(value, "__wrapped__", None) if is_wrapper and not hasattr(value, "keywords") else None


def _namespace_of(value: Any) -> Mapping[str, Any]:
    return getattr(sys.modules.get(getattr(value, "__module__", None) or ""), "__dict__", {})


def _public(namespace: Mapping[str, Any]) -> list[tuple[str, object]]:
    """Without Python's own entries, such as a module's path, but with special methods."""
    return [
        (name, value)
        for name, value in namespace.items()
        if name not in _BOOKKEEPING and (not name.startswith("__") or isinstance(value, FunctionType))
    ]


def _names_in(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if inspect.iscode(constant) for name in _names_in(constant))
    return sorted({*code.co_names, *inner} - {"__name__", "__file__"})


def _order(member: object) -> str:
    """A set's own order, and the address in an object's text, change from one process to the next."""
    if isinstance(member, tuple | frozenset):
        return str((list if isinstance(member, tuple) else sorted)(map(_order, member)))
    if " at 0x" in (text := repr(member)):
        raise TypeError("the members have no order")
    return text
