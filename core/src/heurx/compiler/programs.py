"""A routine's whole program: from memory, from the disk cache, or newly compiled."""

import os
import pickle
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache as memoised
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from heurx.collector import collector_paused
from heurx.compiler import cache
from heurx.compiler.fingerprint import Watch, digest_of
from heurx.compiler.images import running
from heurx.compiler.overhead import overhead
from heurx.compiler.scopes import Scope, Way, ways
from heurx.errors import CompileError

_KEPT_IN_MEMORY = 128


class Open(NamedTuple):
    """An argument of a linked function that its caller gives."""

    kind: str


class Request(NamedTuple):
    """A function and the kinds of its arguments, the last of which have `names`.

    If `linked` gives the kind of a result, compiled code may call the program too.
    """

    scope: Scope
    kinds: tuple[Any, ...]
    names: tuple[str, ...] = ()
    linked: str | None = None

    def key(self) -> str:
        return digest_of((repr(self), toolchain()))


class RefusedError(Exception):
    """numba refused the first of `scopes`, which the others call in turn; none, if no other way can help."""

    def __init__(self, error: CompileError, scopes: Sequence[Scope]) -> None:
        self.error, self.scopes = error, scopes


class Program:
    """Machine code in memory, which is freed with this object."""

    def __init__(self, entry: Callable[[bytes], Any], link_address: int, needs: object) -> None:
        self._entry, self.link_address, self._needs = entry, link_address, needs

    def run(self, words: bytes, images: Sequence[Any]) -> Any:
        """Call it with the address of the scope and the arguments, in words. It releases the GIL."""
        running[id(words)] = images
        try:
            return _owned(self._entry(words))
        finally:
            del running[id(words)]


_programs: OrderedDict[str, Program] = OrderedDict()
_compiling = threading.RLock()


def loaded(request: Request) -> Program | None:
    name = repr(request)
    with suppress(KeyError):
        _programs.move_to_end(name)
    return _programs.get(name)


def program_for(ask: Callable[[], Request]) -> Program:
    """If numba refuses a function, `ask` is called again with that function to be compiled another way."""
    with overhead():
        before: dict[Any, Way] = {}
        first: CompileError | None = None
        while True:
            try:
                return _obtain([ask()])[0]
            except RefusedError as refusal:
                first = first or refusal.error
                changed = _try_another_way(refusal.scopes, before)
            if changed or before:
                Watch.era += 1
            if not changed:
                ways.update(before)
                raise first


def _try_another_way(scopes: Sequence[Scope], before: dict[Any, Way]) -> bool:
    """The function at fault tries each way; then its outermost caller is left to numba whole."""
    functions = [scope for scope in scopes if not scope.is_method]
    choices = [(s, Way.WITH_CONSTANT_NUMBERS) for s in scopes[:1] if s.has_numbers]
    choices += [(s, Way.BY_NUMBA) for s in (*functions[:1], *functions[-1:])]
    for scope, way in choices:
        if ways.get(scope.function, Way.WITH_DATA) < way:
            before.setdefault(scope.function, scope.way)
            ways[scope.function] = way
            return True
    return False


def prepare(requests: Sequence[Request]) -> None:
    """Compile programs together, which is quicker than one by one. Errors wait for the first call."""
    if not all(map(loaded, requests)):
        with overhead(), suppress(RefusedError):
            _obtain(requests)


def _obtain(requests: Sequence[Request]) -> list[Program]:
    found = {repr(request): loaded(request) or _from_disk(request.key()) for request in requests}
    # Only what must be compiled waits for the compiler, which another thread may be using.
    if missing := {repr(request): request for request in requests if not found[repr(request)]}:
        for _ in missing:
            overhead.announce_compilation()
        with _compiling:
            found |= {name: loaded(request) for name, request in missing.items()}
            missing = {name: request for name, request in missing.items() if not found[name]}
            found |= zip(missing, _compile(list(missing.values())), strict=True)
            return _kept(found)
    return _kept(found)


def _kept(found: dict[str, Any]) -> list[Program]:
    _programs.update(found)
    while len(_programs) > _KEPT_IN_MEMORY:
        _programs.popitem(last=False)
    return list(found.values())


def _from_disk(key: str) -> Program | None:
    from heurx.compiler.backend.loader import load

    if (stored := cache.load(key)) is None:
        return None
    try:
        return load(pickle.loads(stored))
    except (ImportError, AttributeError):
        # It names a class, such as a named tuple, that has since moved.
        return None


def _compile(requests: Sequence[Request]) -> list[Program]:
    with collector_paused():
        from heurx.compiler.backend.entry import compile_programs
        from heurx.compiler.backend.loader import load

        return [load(code) for code in compile_programs(requests)]


@memoised
def toolchain() -> str:
    """All that shapes machine code besides the routine itself."""
    from heurx.compiler.backend.loader import processor

    numba = find_spec("numba")
    assert numba and numba.origin
    files = [*sorted(Path(__file__).parent.rglob("*.py")), Path(numba.origin).with_name("_version.py")]
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return digest_of(
        ([file.read_bytes() for file in files], processor(), settings, np.__version__, sys.version)
    )


def _owned(result: Any) -> Any:
    """Compiled code borrows its arrays, so one that it returns would outlive its memory."""
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(map(_owned, result))
    if isinstance(result, np.ndarray) and result.base is None and not result.flags.owndata:
        return result.copy()
    return result
