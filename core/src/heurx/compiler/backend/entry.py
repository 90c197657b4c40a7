"""The way in from Python: a routine's whole program, from the disk cache or newly compiled."""

import pickle
import sys
from collections.abc import Callable
from functools import cache as memoised
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import compiler, errors, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from heurx.collector import collector_paused
from heurx.compiler import cache
from heurx.compiler.backend import calls  # noqa: F401 - registers how routines are called
from heurx.compiler.backend.diagnostics import for_user
from heurx.compiler.backend.fragments import Program, compile_into
from heurx.compiler.backend.values import borrowed, type_of
from heurx.compiler.fingerprint import digest_of
from heurx.compiler.overhead import overhead
from heurx.compiler.routines import Routine

_programs: dict[str, Any] = {}


def entry_point(routine: Routine, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    """Machine code for `routine`, which takes its arguments as one tuple and releases the GIL."""
    with global_compiler_lock, collector_paused():
        key = digest_of((routine.fingerprint.digest(), kinds, _toolchain()))
        if key not in _programs:
            _programs[key] = _load(key) or _compile(key, routine, kinds)
        return _programs[key].entry_point  # type: ignore[no-any-return]


def _load(key: str) -> Any:
    if (stored := cache.load(key)) is None:
        return None
    rtsys.initialize(cpu_target.target_context)
    try:
        program = pickle.loads(stored)
    except (ImportError, AttributeError):
        # It names a class, such as a named tuple, that has since moved.
        return None
    return compiler.CompileResult._rebuild(cpu_target.target_context, *program)


def _compile(key: str, routine: Routine, kinds: tuple[Any, ...]) -> Any:
    def program(arguments: Any) -> Any:
        return routine(*borrowed(arguments))

    overhead.announce_compilation()
    program.__qualname__ = f"program_{key}"
    arguments = types.Tuple([type_of(kind) for kind in kinds])
    try:
        result = compile_into(Program, program, (arguments,), release_gil=True)
    except errors.NumbaError as error:
        raise for_user(error) from None
    if not result.library.has_dynamic_globals:
        cache.save(key, _serialised(result))
    return result


def _serialised(result: Any) -> bytes:
    """Loading would otherwise import each routine's module, though the code may have moved by then."""
    *program, environments = result._reduce()
    detached = [Environment({"__name__": __name__}) for _ in environments]
    for copy, environment in zip(detached, environments, strict=True):
        copy.consts[:], copy.env_name = environment.consts, environment.env_name
    return bytes(serialize.dumps((*program, detached)))


@memoised
def _toolchain() -> str:
    """All that shapes machine code besides the routine itself."""
    bridge = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    switches = numba.config.OPT, numba.config.BOUNDSCHECK
    return digest_of((bridge, processor, switches, numba.__version__, np.__version__, sys.version))
