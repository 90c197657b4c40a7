"""Recognises what numba's decorators make, and finds the Python source behind each."""

import ctypes
import functools
import hashlib
import inspect
import sysconfig
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numba.core import ccallback, dispatcher, extending, types
from numba.core.typing.templates import builtin_registry
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc import dufunc, gufunc
from numba.stencils.stencil import StencilFunc

from heurx.compiler.fingerprint import MISSING, Watch
from heurx.compiler.references import is_library, look_up, names_in
from heurx.compiler.sources import Source

DECORATED = (dufunc.DUFunc, gufunc.GUFunc, extending._Intrinsic, JitClassType, StencilFunc)
_C_FUNCTION = ctypes.CFUNCTYPE(None).__mro__[1]
_OPERATORS = ""
_KEPT_OPTIONS = ("parallel", "error_model", "fastmath")


class _Extensions:
    """The typing templates that code outside numba has registered, by what they give a meaning to."""

    def __init__(self) -> None:
        self.of_functions: dict[int, list[Any]] = {}
        self.of_attributes: dict[str, list[Any]] = {}
        self.count, self._functions, self._attributes = 0, 0, 0

    def update(self) -> "_Extensions":
        functions, attributes = builtin_registry.globals[self._functions :], builtin_registry.attributes
        attributes = attributes[self._attributes :]
        self._functions, self._attributes = (
            self._functions + len(functions),
            self._attributes + len(attributes),
        )
        for target, function_type in functions:
            templates, module = getattr(function_type, "templates", ()), getattr(target, "__module__", None)
            if module in ("builtins", "_operator"):
                # Installed packages overload these for their own types, which are foreign in any case.
                name = target.__name__ if module == "builtins" else _OPERATORS
                self._note(self.of_attributes, name, target, filter(_is_local, templates))
            elif not hasattr(target, "is_a_copy"):
                self._note(self.of_functions, id(target), target, templates)
        for template in attributes:
            if hasattr(template, "_attr"):
                self._note(self.of_attributes, template._attr, None, [template])
        return self

    def _note(self, table: dict[Any, list[Any]], key: Any, target: Any, templates: Iterable[Any]) -> None:
        for template in templates:
            author = getattr(template, "_overload_func", target)
            module = getattr(target if _is_jitable(template) else author, "__module__", None) or ""
            if not (is_library(module) or module.startswith("heurx.") or isinstance(target, DECORATED)):
                table.setdefault(key, []).append(template)
                self.count += 1


_extensions = _Extensions()


def extension_count() -> int:
    return _extensions.update().count


def templates_of(function: Any) -> list[Any]:
    return _extensions.update().of_functions.get(id(function), [])


def attribute_templates(names: Iterable[str]) -> list[Any]:
    known = _extensions.update().of_attributes
    return [template for name in (*names, _OPERATORS) for template in known.get(name, ())]


def source_of(value: Any) -> Source | None:
    """numba keeps the globals of a function's first call, so its source is compiled, and not its code."""
    if isinstance(value, dispatcher.Dispatcher) and not value.targetoptions.get("forceobj"):
        signatures = () if value._can_compile else value.nopython_signatures
        return _source(value, value.py_func, signatures, value.targetoptions, value.locals)
    if isinstance(value, ccallback.CFunc):
        return _source(
            value, value._pyfunc, [value._sig], value._compiler.targetoptions, value._compiler.locals
        )
    templates = templates_of(value)
    if templates and _is_jitable(templates[-1]):
        return _source(templates[-1], value, (), templates[-1]._jit_options, {})
    return None


def _source(owner: Any, function: Any, signatures: Any, options: dict[str, Any], local_types: Any) -> Source:
    source: Source | None = vars(owner).get("heurx_source")
    if source is None or source.py_func is not function:
        source = owner.heurx_source = Source(function, fastmath=options.get("fastmath", False))
        source.signatures = list(signatures)
        source.numba_options = {name: options[name] for name in _KEPT_OPTIONS if name in options}
        source.numba_options |= {"locals": dict(local_types)} if local_types else {}
    return source


def _is_local(template: Any) -> bool:
    code = getattr(getattr(template, "_overload_func", None), "__code__", None)
    return code is not None and not code.co_filename.startswith(sysconfig.get_path("purelib"))


def is_type(value: Any) -> bool:
    """Whether it is one of numba's types, such as `numba.float64`, that its name describes in full."""
    return isinstance(
        value.dtype if isinstance(value, types.Array) else value,
        types.Number | types.Boolean | types.UnicodeType,
    )


def _is_jitable(template: Any) -> bool:
    return getattr(getattr(template, "_overload_func", None), "__qualname__", "").startswith(
        "register_jitable"
    )


def is_foreign(value: Any) -> bool:
    return isinstance(value, (*DECORATED, _C_FUNCTION)) or bool(templates_of(value))


def watch_attributes(names: Iterable[str], watch: Watch) -> bool:
    """Watch the attributes and builtins of these names that a user has overloaded, if there are any."""
    templates = attribute_templates(names)
    for template in templates:
        watch_all(template._overload_func, watch)
    return bool(templates)


def watch_all(root: Any, watch: Watch) -> None:
    """Watch all that numba might freeze in compiling `root`, down to the contents of arrays."""
    seen: set[object] = set()
    pending: list[tuple[Any, tuple[str, ...]]] = [(root, ())]
    while pending:
        value, names = pending.pop()
        if (id(value), names) in seen:
            continue
        seen.add((id(value), names))
        if inspect.isfunction(value) and not is_library(value.__module__):
            names = names_in(watch.attribute(value, "__code__"))
            inner = [look_up(value, name, watch) for name in names]
            inner += [watch.attribute(value, "__defaults__"), value.__kwdefaults__]
            inner += [template._overload_func for template in attribute_templates(names)]
        else:
            inner = list(_members(value, names, watch))
        inner += [getattr(template, "_overload_func", None) for template in templates_of(value)]
        pending += [(item, names) for item in inner if item is not MISSING]


def _members(value: Any, names: tuple[str, ...], watch: Watch) -> Iterator[Any]:
    if source := value if isinstance(value, Source) else source_of(value):
        yield source.py_func
    elif isinstance(value, DECORATED):
        yield from functions_of(value)
    elif isinstance(value, functools.partial):
        yield value.func, value.args, value.keywords
    elif isinstance(value, np.ndarray | np.void):
        watch.state(_contents, value)
    elif isinstance(value, tuple | list | dict):
        watch.state(_identities, value)
        yield from value.values() if isinstance(value, dict) else value
    elif not (inspect.ismodule(value) and is_library(value.__name__)):
        own = getattr(value, "__dict__", ())
        yield from (watch.attribute(value, name) for name in names if name in own)


def functions_of(value: Any) -> list[Any]:
    """The Python functions of something in DECORATED."""
    if isinstance(value, JitClassType):
        members = value.class_type
        properties = [accessor for accessors in members.jit_props.values() for accessor in accessors.values()]
        return [
            f.py_func
            for f in (*members.jit_methods.values(), *members.jit_static_methods.values(), *properties)
        ]
    if isinstance(value, StencilFunc):
        return [value.kernel_ir.func_id.func]
    return [value._defn if isinstance(value, extending._Intrinsic) else value._dispatcher.py_func]


def _contents(array: Any) -> object:
    return array.shape, array.dtype, hashlib.sha256(array.tobytes()).digest()


def _identities(container: Any) -> object:
    items = container.items() if isinstance(container, dict) else enumerate(container)
    return [(key, item if isinstance(item, int | str) else id(item)) for key, item in items]
