"""What a function reads from outside itself, and whose code it is."""

import dis
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

from heurx.compiler.fingerprint import MISSING, Watch

Chain = tuple[str, ...]
_OWN_FILES = "heurx_own_"


def package_of(function: Any) -> str:
    return (function.__module__ or "").partition(".")[0]


def is_users(function: Any) -> bool:
    """Whether a function or a class comes from a script, a notebook or a library, and not from a plugin."""
    package = package_of(function)
    return package.partition("_")[0] != "heurx" or package.startswith(_OWN_FILES)


def is_library(module: str | None) -> bool:
    """Whether a module is fixed by the versions of Python, numpy and numba. A user's `sched.py` is not."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names and package in sys.modules:
        return _ships_with_python(getattr(sys.modules[package], "__file__", None))
    return package in ("numpy", "numba")


@cache
def _ships_with_python(file: str | None) -> bool:
    library = Path(sysconfig.get_path("stdlib"))
    folders = library, library.parent / "DLLs"
    return file is None or any(Path(file).is_relative_to(folder) for folder in folders)


@lru_cache(maxsize=2048)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The global, free and attribute names that a function uses."""
    inner = (name for constant in code.co_consts if inspect.iscode(constant) for name in names_in(constant))
    return tuple(sorted({*code.co_names, *code.co_freevars, *inner}))


@lru_cache(maxsize=256)
def chains_in(code: CodeType) -> tuple[Chain, ...]:
    """Each global or free name that a function reads, with the attributes that follow: `settings.rate`."""
    return tuple(sorted({tuple(chain) for chain in list(_chains(code, set(code.co_freevars)))}))


def _chains(code: CodeType, free: set[str]) -> Iterator[list[str]]:
    chain: list[str] = []
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in free):
            yield (chain := [step.argval])
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            chain = []
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _chains(inner, free & set(inner.co_freevars))


def look_up(function: FunctionType, name: str, watch: Watch) -> Any:
    """The value of a free or global name, or MISSING."""
    free = function.__code__.co_freevars
    if function.__closure__ and name in free:
        return watch.read(contents_of, function.__closure__[free.index(name)])
    return watch.read(dict.get, function.__globals__, name, MISSING)


def contents_of(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING
