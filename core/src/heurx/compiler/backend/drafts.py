"""Fragments: the unoptimised LLVM code of one function, as text, kept in memory and on disk.

numba would optimise and emit every function, and again inside each of its callers, which takes far longer.
"""

import pickle
import sys
import zlib
from collections import OrderedDict
from collections.abc import Callable
from functools import cache as memoised
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.environment import Environment, lookup_environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from heurx.compiler import cache
from heurx.compiler.backend.values import PartType, session
from heurx.compiler.fingerprint import digest_of, is_transient, transient
from heurx.compiler.programs import toolchain
from heurx.compiler.references import is_users

_KEPT_IN_MEMORY = 1500
_ENVIRONMENT = "_ZN08NumbaEnv"


class Fragment(NamedTuple):
    """`key` names it in the cache, and its function in LLVM. `movable` code can run in another process.

    A `separable` one is never inlined, and neither it nor its callees read a Python object.
    """

    key: str
    text: str
    result_type: Any
    callees: tuple["Fragment", ...]
    environments: dict[str, list[Any]]
    set_up: tuple[Callable[[], None], ...]
    movable: bool
    separable: bool


_fragments: OrderedDict[str, Fragment] = OrderedDict()
_stored: set[str] = set()


def key_for(*description: object) -> str:
    return digest_of((description, toolchain()))


def symbol(key: str) -> str:
    return f"heurx_{key}"


def spelled(value_type: Any) -> str:
    """A type's name, which is transient unless it means the same in every process."""
    if not is_plain(value_type):
        return transient(value_type._code)
    if isinstance(value_type, types.Optional):
        return f"Optional({spelled(value_type.type)})"
    if isinstance(value_type, types.BaseTuple):
        return f"{value_type}{getattr(value_type, 'fields', '')}{[spelled(item) for item in value_type]}"
    return str(value_type)


def is_plain(value_type: Any) -> bool:
    if isinstance(value_type, types.BaseNamedTuple):
        # Another process finds the same class only if a plugin defines it.
        cls = value_type.instance_class
        if is_users(cls) or getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is not cls:
            return False
    if isinstance(value_type, types.BaseTuple):
        return all(map(is_plain, value_type))
    if isinstance(value_type, types.Array | types.Optional):
        return is_plain(value_type.dtype if isinstance(value_type, types.Array) else value_type.type)
    return isinstance(value_type, types.Number | types.Boolean | types.NoneType | PartType)


def known(key: str) -> Fragment | None:
    if key in _fragments:
        _fragments.move_to_end(key)
    elif stored := not is_transient(key) and cache.load(key):
        try:
            text, result_type, keys, separable = pickle.loads(zlib.decompress(stored))
        except (ImportError, AttributeError):
            # It names a named tuple that has since moved.
            return None
        callees = tuple(filter(None, map(known, keys)))
        if len(callees) == len(keys):
            _remember(Fragment(key, text, result_type, callees, {}, (), True, separable), stored=True)
    return _fragments.get(key)


def _remember(fragment: Fragment, stored: bool) -> None:
    _fragments[fragment.key] = fragment
    if stored:
        _stored.add(fragment.key)
    if len(_fragments) > _KEPT_IN_MEMORY:
        _stored.discard(_fragments.popitem(last=False)[0])


class Draft:
    """A fragment in the making. To numba it is a code library."""

    def __init__(self, key: str) -> None:
        self.key, self.codegen = key, cpu_target.target_context.codegen()
        self.module = self.codegen._create_empty_module("fragment")
        self.environment = Environment({})
        self.environment.env_name = f"environment_{key}"
        self.callees: dict[str, Fragment] = {}
        self._libraries: dict[Any, None] = {}

    def create_ir_module(self, name: str) -> Any:
        return self.module

    def add_linking_library(self, library: Any) -> None:
        self._libraries[library] = None

    def declare(self, callee: Fragment, function_type: Any) -> Any:
        self.callees[callee.key] = callee
        return cgutils.get_or_insert_function(self.module, function_type, symbol(callee.key))

    def shared(self, name: str, define: Callable[..., Any], *arguments: Any, inline: bool = True) -> Any:
        """A small function that many fragments use. `define` gives its type and what generates its body."""
        context, key = cpu_target.target_context, key_for(name, *map(spelled, arguments))
        function_type, generate = define(context, *arguments)
        if not (callee := known(key)):
            draft = Draft(key)
            function = ir.Function(draft.module, function_type, symbol(key))
            function.attributes.add("alwaysinline" if inline else "noinline")
            generate(ir.IRBuilder(function.append_basic_block()), *function.args)
            callee = draft.finish(types.none)
        return self.declare(callee, function_type)

    def text(self) -> tuple[str, dict[str, list[Any]]]:
        """The code, and the constants of the environments that it reads."""
        text, own = cgutils.normalize_ir_text(str(self.module)), self.environment
        environments = {own.env_name: list(own.consts)} if own.env_name in self.module.globals else {}
        return (self._with_libraries(text, environments) if self._libraries else text), environments

    def finish(self, result_type: Any, keep: bool = True, never_inlined: bool = False) -> Fragment:
        text, environments = self.text()
        if is_transient(self.key) and session.copier.has_copies:
            # The code may hold the addresses of fresh copies, so they must live as long as it does.
            environments[transient()] = [session.copier]
        set_up = tuple({step: None for library in self._libraries for step in library._reload_init})
        movable = "numba.dynamic.globals" not in text and ".numba.unresolved" not in text
        plain = movable and is_plain(result_type) and not (environments or set_up or is_transient(self.key))
        stored = keep and plain and _stored.issuperset(self.callees)
        callees, separable = tuple(self.callees.values()), stored and never_inlined
        fragment = Fragment(self.key, text, result_type, callees, environments, set_up, movable, separable)
        if stored:
            content = pickle.dumps((text, result_type, list(self.callees), separable))
            cache.save(self.key, zlib.compress(content, 1))
        if keep:
            _remember(fragment, stored)
        return fragment

    def _with_libraries(self, text: str, environments: dict[str, list[Any]]) -> str:
        """What numba compiled is made private, since its names mean other things in another process."""
        module = binding.parse_assembly(text)
        own = {function.name for function in module.functions if not function.is_declaration}
        for library in self._libraries:
            module.link_in(library._get_module_for_linking(), preserve=True)
        linked = str(module)
        for item in (*module.functions, *module.global_variables):
            name = item.name
            if name.startswith(_ENVIRONMENT) and linked.count(name) > 1:
                item.name = f"environment_{self.key}_{len(environments)}"
                environments[item.name] = list(getattr(lookup_environment(name), "consts", ()))
            elif name.startswith(".numba.unresolved"):
                binding.add_symbol(name, self.codegen._engine.get_global_value_address(name))
            elif not (item.is_declaration or name in own or name in environments or name.startswith("NRT_")):
                item.linkage = binding.Linkage.internal
        return str(module)


@memoised
def reference_counting() -> str:
    """numba's functions that count references, which are linked last and only if they are used."""
    rtsys.initialize(cpu_target.target_context)
    return str(rtsys.library._get_module_for_linking())
