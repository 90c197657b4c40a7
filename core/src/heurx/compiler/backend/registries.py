"""numba's implementations of Python and numpy. Loading them all imports SciPy, and most code needs few."""

from functools import cache

from numba.core import imputils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys


@cache
def load_basic() -> None:
    """Numbers, tuples, ranges, `math` and the indexing of arrays."""
    from numba.core import optional  # noqa: F401
    from numba.cpython import builtins, iterators, mathimpl, numbers, rangeobj, slicing, tupleobj  # noqa: F401
    from numba.np import arrayobj  # noqa: F401

    cpu_target.target_context.install_registry(mathimpl.registry)
    cpu_target.target_context.install_registry(imputils.builtin_registry)
    cpu_target.typing_context.refresh()


def load_all() -> None:
    with global_compiler_lock:
        cpu_target.target_context.refresh()


def all_loaded() -> bool:
    return bool(rtsys._init)
