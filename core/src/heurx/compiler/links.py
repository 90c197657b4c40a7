"""Functions that are compiled on their own, so that a new one needs no new search."""

from functools import cached_property, partial
from typing import Any

import numpy as np

from heurx.compiler import programs
from heurx.compiler.fingerprint import Watch
from heurx.compiler.images import is_running
from heurx.compiler.layout import Block, LinkKind, kind_of, packed, words_of
from heurx.compiler.routines import Routine, is_interpreting
from heurx.compiler.scopes import Data, scope_of
from heurx.compiler.sources import numba_objects, source_of
from heurx.errors import ContractError

_KINDS = {int: "int64", float: "float64", bool: "bool", None: "none"}


def linked(function: Any, *arguments: Any, returns: type | None = float) -> "Link":
    """A marked function with some arguments given, for a field of a part.

    `int`, `float` or `bool` stands for an argument that the caller gives: with `f = linked(delta, values,
    int)`, `f(3)` is `delta(values, 3)`. A method is given with its part, as `part.method`. The part that
    holds `f` has one compiled form, whatever the function.
    """
    if isinstance(getattr(function, "__func__", None), Routine):
        function, arguments = function.__func__, (function.__self__, *arguments)
    return Link(function, arguments, returns)


class Link:
    """Its image is two words: the address of the machine code, and that of the data."""

    def __init__(self, function: Any, arguments: tuple[Any, ...], returns: type | None) -> None:
        source = source_of(function)
        if source is None or returns not in _KINDS:
            raise ContractError(
                f"{function!r:.60} cannot be linked", "mark it @heurx.helper, and let it return one number"
            )
        self._source, self._arguments, self._returns = source, arguments, returns
        self.kind = LinkKind(tuple(_KINDS[a] for a in arguments if _is_open(a)), _KINDS[returns])
        self._block = Block(packed(0, 0))
        self.address, self.watch = self._block.address, Watch()
        self.inner = {n: a.native_image for n, a in enumerate(arguments) if _is_part(a)}
        self._program: programs.Program | None = None

    @property
    def native_image(self) -> "Link":
        return self

    @property
    def links(self) -> list["Link"]:
        return [*(link for image in self.inner.values() for link in image.links), self]

    def __call__(self, *given: Any) -> Any:
        result = self.exactly(*given)
        if self._returns is None:
            return None
        return self._returns(np.asarray(result).item() if isinstance(result, tuple | np.ndarray) else result)

    def exactly(self, *given: Any) -> Any:
        """What the function returns, of whatever type; for callers in Python."""
        if is_interpreting():
            rest = iter(given)
            with np.errstate(all="ignore"):
                return self._in_python(*(next(rest) if _is_open(a) else a for a in self._arguments))
        for link in self.links:
            link.prepare()
        assert self._program is not None
        words = self._data.words.tobytes() + b"".join(map(words_of, self.kind.arguments, given))
        return self._program.run(words, [self])

    @cached_property
    def _in_python(self) -> Any:
        function, given = self._source.py_func, self._source.partial
        if numba_objects() and scope_of(self._source).calls_numba():
            from heurx.compiler.backend.afresh import in_python

            function = in_python(self._source)
        return partial(function, *given.args, **given.keywords) if given else function

    def prepare(self) -> None:
        """Compile or load the function as it is now."""
        if self._program is None or not (self._watch.holds() or is_running(self)):
            self._program = programs.program_for(self._request)
            self._block.words[:] = self._program.link_address, self._data.address

    def _request(self) -> programs.Request:
        scope, data = scope_of(self._source), Data(numbers_are_data=True)
        data.words += packed(scope.address)
        data.watch.include(scope.watch)
        kinds: list[Any] = []
        for number, argument in enumerate(self._arguments):
            if _is_open(argument):
                kinds.append(programs.Open(_KINDS[argument]))
            elif _is_part(argument):
                kinds.append(kind_of(argument))
                data.words += packed(argument.native_image.address)
                data.watch.include(argument.native_image.watch)
            else:
                data.add(str(number), argument)
                kinds.append(data.slots[str(number)].kind)
        self._watch, self._data = data.watch, Block(bytes(data.words))
        # The data holds the scope's address, so the scope must live as long.
        self._scope, self._kinds = scope, tuple(kinds)
        return programs.Request(scope, self._kinds, (), self.kind.result)


def _is_open(argument: object) -> bool:
    return argument is int or argument is float or argument is bool


def _is_part(argument: Any) -> bool:
    return hasattr(type(argument), "native_image") and argument.native_image is not None
