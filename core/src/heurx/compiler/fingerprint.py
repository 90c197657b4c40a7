"""Digests that name compiled code, and watches that tell when a digest is out of date."""

import hashlib
import inspect
import operator
import uuid
from collections.abc import Callable, Hashable
from functools import partial
from types import CodeType
from typing import Any, ClassVar

MISSING = object()
_THIS_PROCESS = uuid.uuid4().hex[:12]


def digest_of(description: object) -> str:
    """A name for the description. It is transient if anything in the description is."""
    text = repr(description)
    digest = hashlib.sha256(text.encode()).hexdigest()[:32]
    return _THIS_PROCESS + digest[len(_THIS_PROCESS) :] if _THIS_PROCESS in text else digest


def transient(label: object = None) -> str:
    """A name for what cannot be identified in another process; without a label, a new one each time."""
    return digest_of((_THIS_PROCESS, uuid.uuid4() if label is None else label))


def is_transient(digest: str) -> bool:
    return digest.startswith(_THIS_PROCESS)


def described(code: CodeType) -> object:
    """All that a function's own code does, without its file and line numbers."""
    constants = [described(c) if inspect.iscode(c) else _constant(c) for c in code.co_consts]
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    parameters = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    return code.co_code, code.co_exceptiontable, names, parameters, constants


def _constant(value: object) -> str:
    # The order of a set's text changes from one process to the next.
    return repr(sorted(map(repr, value)) if isinstance(value, frozenset) else value)


class Watch:
    """Remembers what was read from where, and tells whether reading it again would give the same."""

    era: ClassVar[int] = 0
    """Raising this ends every watch."""

    def __init__(self) -> None:
        self._era = Watch.era
        self._reads: dict[Hashable, Callable[[], Any]] = {}
        self._values: dict[Hashable, Any] = {}
        self._states: dict[Hashable, tuple[Callable[[], Any], Any]] = {}

    def holds(self) -> bool:
        return (
            self._era == Watch.era
            and all(map(operator.is_, map(operator.call, self._reads.values()), self._values.values()))
            and all(read() == state for read, state in self._states.values())
        )

    def read(self, reader: Callable[..., Any], owner: object, *arguments: Hashable) -> Any:
        """`reader(owner, *arguments)`, which must stay the same object."""
        key = (reader, id(owner), *arguments)
        self._reads[key] = partial(reader, owner, *arguments)
        return self._values.setdefault(key, reader(owner, *arguments))

    def attribute(self, owner: object, name: str) -> Any:
        return self.read(getattr, owner, name, MISSING)

    def state(self, reader: Callable[[Any], Any], owner: object) -> None:
        """`reader(owner)` must stay equal to what it is now."""
        self._states[reader, id(owner)] = partial(reader, owner), reader(owner)

    def include(self, other: "Watch") -> None:
        self._reads |= other._reads
        self._values |= other._values
        self._states |= other._states
