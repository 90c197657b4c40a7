"""A function's scope: the globals, closure variables and defaults that it reads, as they are now.

Arrays, and a user's numbers, are data: they lie in a block that the compiled function is given, so only
their types are part of its name.
"""

import enum
import inspect
import sys
import weakref
from typing import Any

import numpy as np

from heurx.compiler.fingerprint import MISSING, Watch, described, digest_of, transient
from heurx.compiler.layout import (
    WORD,
    Block,
    Constant,
    Named,
    Slot,
    TupleKind,
    canonical,
    class_outline,
    kind_of,
    packed,
    tuple_kind,
    words_of,
)
from heurx.compiler.references import Chain, chains_in, is_library, is_users, look_up, names_in
from heurx.compiler.sources import Source, numba_objects, source_of

_LITERALS = (int, float, complex, str, bytes, slice, np.number, np.bool_, np.datetime64, np.dtype, type(None))


class Way(enum.IntEnum):
    """How a function is compiled. Each way takes more functions than the one before, and can reuse less."""

    WITH_DATA = 0
    WITH_CONSTANT_NUMBERS = 1
    BY_NUMBA = 2


ways: weakref.WeakKeyDictionary[Any, Way] = weakref.WeakKeyDictionary()


class Foreign(Constant):
    """Something that only numba understands. It is compiled afresh from its source, and never stored."""


class Unusable(Constant):
    """Something that compiled code cannot read. That is an error only if it tries to."""


class Data:
    """Lays values out in words, and watches them."""

    def __init__(self, numbers_are_data: bool, callers: tuple[Any, ...] = ()) -> None:
        self.watch, self.words, self.slots = Watch(), bytearray(), dict[str, Slot]()
        self.numbers_are_data, self.has_numbers, self._callers = numbers_are_data, False, callers

    def add(self, name: str, value: Any) -> None:
        if name not in self.slots:
            self.slots[name] = Slot(len(self.words) // WORD, self._kind(value))

    def _kind(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple_kind(value, tuple(map(self._kind, value)))
        if isinstance(value, enum.Enum):
            return Constant(canonical(type(value))(value.value), class_outline(type(value)) + repr(value))
        if isinstance(value, np.ndarray) and (kind := kind_of(value)):
            self.watch.state(_place_of, value)
        elif self.numbers_are_data and _fits_a_word(value):
            kind, self.has_numbers = kind_of(value), True
        else:
            return Constant(value, repr(value)) if isinstance(value, _LITERALS) else self._code(value)
        self.words += words_of(kind, value)
        return kind

    def _code(self, value: Any) -> Any:
        if source := source_of(value):
            if source.py_func in self._callers:
                return Unusable(value, "recursion")
            scope = scope_of(source, self._callers)
            self.watch.include(scope.watch)
            if not scope.has_data:
                return Constant(scope, scope.name)
            self.words += packed(scope.address)
            return scope
        if (numba := numba_objects()) and numba.is_type(value):
            return Constant(value, repr(value))
        if numba and numba.is_foreign(value):
            numba.watch_all(value, self.watch)
            return Foreign(value, transient())
        if _is_enum_or_named_tuple(value):
            return Constant(canonical(value), class_outline(value))
        if name := _library_name(value):
            return Constant(value, name)
        if inspect.isclass(value) and issubclass(value, BaseException):
            # Another process would raise a copy of the class, which no `except` catches.
            return Constant(value, transient())
        return Unusable(value, type(value).__name__)


class Scope(Named):
    """`slots` has each name that the function reads, such as "settings.rate", and each "default NAME"."""

    def __init__(self, source: Source, callers: tuple[Any, ...]) -> None:
        function = source.py_func
        self.function, self.users = function, is_users(function)
        self.way = Way.BY_NUMBA if source.numba_options.get("parallel") else ways.get(function, Way.WITH_DATA)
        self.source, self.is_method = source, function.__code__.co_varnames[:1] == ("self",)
        data = Data(self.users and self.way is Way.WITH_DATA, (*callers, function))
        self.watch, self.slots = data.watch, data.slots
        self.watch.attribute(source, "py_func")
        code = self.watch.attribute(function, "__code__")
        self._add_defaults(data)
        numba, unidentified = numba_objects(), False
        if self.users:
            self.watch.read(_extensions, None)
        if numba and self.way is Way.BY_NUMBA:
            numba.watch_all(function, self.watch)
        else:
            for chain in self._chains():
                self._add_chain(chain, data)
            unidentified = bool(self.users and numba and numba.watch_attributes(names_in(code), self.watch))
        self.has_data, self.has_numbers = bool(data.words), data.has_numbers
        self._block = Block(bytes(data.words)) if self.has_data else None
        self.address = self._block.address if self._block else 0
        fastmath = sorted(source.fastmath) if isinstance(source.fastmath, set) else source.fastmath
        switches = source.unchecked, fastmath, source.inline, source.numba_options.get("locals")
        given = source.partial and (len(source.partial.args), sorted(source.partial.keywords))
        whose = function.__qualname__, self.users or function.__module__
        once = (unidentified or self.way is Way.BY_NUMBA) and transient()
        self.name = digest_of((described(code), whose, switches, source.signatures, given, self.slots, once))

    def calls_numba(self) -> bool:
        """Whether it reaches something that numba marked, which keeps old globals if Python calls it."""
        return self.way is Way.BY_NUMBA or any(_is_numbas(slot.kind) for slot in self.slots.values())

    def _add_defaults(self, data: Data) -> None:
        self.watch.attribute(self.function, "__defaults__")
        for named in (self.function.__kwdefaults__, self.source.partial and self.source.partial.keywords):
            for name in named or ():
                self.watch.read(dict.get, named, name)
        for name, value in self.source.defaults().items():
            data.add(f"default {name}", value)

    def _chains(self) -> tuple[Chain, ...]:
        """Reading bytecode is slow, and a plugin's function seldom needs it: its names alone will do."""
        function, code = self.function, self.function.__code__
        if not (self.users or code.co_freevars):
            used = [name for name in names_in(code) if name in function.__globals__]
            values = [function.__globals__[name] for name in used]
            if all(_library_name(value) or not _has_attributes(value) for value in values):
                return tuple((name,) for name in used)
        return chains_in(code)

    def _add_chain(self, chain: Chain, data: Data) -> None:
        value, length = look_up(self.function, chain[0], self.watch), 1
        while length < len(chain) and _has_attributes(value):
            value, length = self.watch.attribute(value, chain[length]), length + 1
        if value is not MISSING:
            data.add(".".join(chain[:length]), value)


def scope_of(source: Source, callers: tuple[Any, ...] = ()) -> Scope:
    scope: Scope | None = source.known_scope
    if scope is None or not scope.watch.holds():
        scope = source.known_scope = Scope(source, callers)
    return scope


def _is_numbas(kind: Any) -> bool:
    inner = kind.value if isinstance(kind, Constant) else kind
    if isinstance(inner, Scope):
        return not callable(inner.source) or inner.calls_numba()
    return isinstance(kind, Foreign) or (isinstance(kind, TupleKind) and any(map(_is_numbas, kind.items)))


def _extensions(_: None) -> int:
    numba = numba_objects()
    return int(numba.extension_count()) if numba else 0


def _place_of(array: Any) -> object:
    return array.__array_interface__["data"], array.shape, array.strides, array.dtype


def _fits_a_word(value: Any) -> bool:
    if type(value) is int:
        return -(2**63) <= value < 2**63
    return isinstance(value, float | complex | bool | np.number | np.bool_) and kind_of(value) is not None


def _is_enum_or_named_tuple(value: Any) -> bool:
    return inspect.isclass(value) and (
        issubclass(value, enum.Enum) or (issubclass(value, tuple) and hasattr(value, "_fields"))
    )


def _has_attributes(value: Any) -> bool:
    """Whether its attributes are looked up when a run begins, as with a module, a class or settings."""
    if isinstance(value, tuple):
        return hasattr(value, "_fields")
    if inspect.isclass(value) and _library_name(value):
        return False
    whole = isinstance(value, (*_LITERALS, np.ndarray, enum.Enum, list, dict, set)) or value is MISSING
    return not (whole or _is_enum_or_named_tuple(value) or (callable(value) and not inspect.isclass(value)))


def _library_name(value: Any) -> str | None:
    """The name of a module, function or class that is the same in every process."""
    if inspect.ismodule(value):
        return value.__name__ if is_library(value.__name__) else None
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None)
    name = getattr(value, "__name__", None)
    # These are methods of a hidden generator.
    for random in ("random", "numpy.random"):
        if (
            isinstance(name, str)
            and is_library(random)
            and vars(sys.modules.get(random, sys)).get(name) is value
        ):
            return f"{random}.{name}"
    if not (isinstance(module, str) and isinstance(name, str)):
        return None
    is_error = inspect.isclass(value) and issubclass(value, BaseException)
    fixed = is_library(module) or module == "heurx.compiler.idioms" or (is_error and not is_users(value))
    return f"{module}.{name}" if fixed and getattr(sys.modules.get(module), name, None) is value else None
