"""Puts machine code in memory. It needs LLVM and numba's C helpers, but not numba, whose import is slow."""

import builtins
import ctypes
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding

from heurx.compiler.programs import Program

ENTRY, LINK = "heurx_entry", "heurx_link"
_ENTRY_TYPE = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_char_p)


class MachineCode(NamedTuple):
    """Object files, the symbols that they take from the process, and the Python objects that they read."""

    object_files: tuple[bytes, ...]
    imports: tuple[str, ...]
    environments: dict[str, list[Any]]
    set_up: tuple[Callable[[], None], ...]


def processor() -> tuple[str, ...]:
    features = binding.get_host_cpu_features().flatten()
    return binding.get_process_triple(), binding.get_host_cpu_name(), features, llvmlite.__version__


def load(code: MachineCode) -> Program:
    """Each program has an engine of its own, so names cannot be confused, and the memory can be freed."""
    environment_type = _runtime()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    for step in code.set_up:
        step()
    if _unresolved(code):
        _ask_numba()
    # LLVM would abort the process.
    if missing := _unresolved(code):
        raise ImportError(f"compiled code needs {', '.join(missing)}, which this process does not have")
    for file in code.object_files:
        engine.add_object_file(binding.ObjectFileRef.from_data(file))
    engine.finalize_object()
    environments = []
    for name, constants in code.environments.items():
        environments.append(environment_type({}))
        environments[-1].consts.extend(constants)
        if address := engine.get_global_value_address(name):
            ctypes.c_void_p.from_address(address).value = id(environments[-1])
    entry = _ENTRY_TYPE(engine.get_function_address(ENTRY))
    return Program(entry, engine.get_function_address(LINK), (engine, environments))


def _ask_numba() -> None:
    """Some symbols, such as those for hashing text, exist only once numba has loaded its implementations."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    with global_compiler_lock:
        cpu_target.target_context.refresh()


def _unresolved(code: MachineCode) -> list[str]:
    return [name for name in code.imports if not binding.address_of_symbol(name)]


@cache
def _runtime() -> Any:
    """Give LLVM the symbols that numba's contexts would, and return the class of environments."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    helpers, functions, memory = map(_extension, ("_helperlib", "_dynfunc", "core.runtime._nrt_python"))
    memory.memsys_use_cpython_allocator()
    symbols = {"_Py_NoneStruct": id(None)}
    for name, address in (helpers.c_helpers | functions.c_helpers).items():
        symbols[f"numba_{name}"] = address
        # Windows may have several C libraries loaded, and compiled code must use Python's.
        if name.removesuffix("f") in _C_MATHS:
            symbols[name] = address
    for name, address in memory.c_helpers.items():
        symbols[name if name.startswith("_") else f"NRT_{name}"] = address
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            symbols[f"PyExc_{name}"] = id(value)
    for name, address in symbols.items():
        binding.add_symbol(name, address)
    return functions.Environment


_C_MATHS = frozenset(
    "acos acosh asin asinh atan atan2 atanh ceil cos cosh exp expm1 fabs floor fmod log log10 log1p pow sin "  # noqa: SIM905
    "sinh sqrt tan tanh trunc".split()
)


def _extension(name: str) -> Any:
    """One of numba's C modules, without running the `__init__` of its packages."""
    if module := sys.modules.get(f"numba.{name}"):
        return module
    numba = find_spec("numba")
    assert numba and numba.origin
    spec = PathFinder.find_spec(
        f"numba.{name}", [str(Path(numba.origin).parent.joinpath(*name.split(".")[:-1]))]
    )
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    # If numba is imported later, it must find the module missing, and attach it to its package.
    if "numba" not in sys.modules:
        sys.modules.pop(spec.name, None)
    return module
