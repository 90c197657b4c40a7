"""New copies of what numba's decorators made. The originals keep the globals that they first saw."""

import copy
import functools
import inspect
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core import extending, types
from numba.experimental import jitclass
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.gufunc import GUFunc
from numba.stencils.stencil import StencilFunc

from heurx.compiler.backend import marked
from heurx.compiler.fingerprint import MISSING
from heurx.compiler.references import contents_of, is_library, names_in
from heurx.compiler.sources import Source, source_of


class _Written:
    """numba expects the attributes that a `class` statement leaves behind."""


class Copier:
    """Copies a function together with all that it reaches, and each thing once."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[Any, Any]] = {}
        self._classes: dict[Any, Any] = {}

    @property
    def has_copies(self) -> bool:
        return bool(self._copies)

    def of(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if (source := source_of(value)) and not source.partial:
            return self.dispatcher(source)
        if isinstance(value, marked.DECORATED):
            return self._keep(value, self._decorated(value))
        if marked.templates_of(value):
            return self._overloaded(value)
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(self.of(item, names) for item in value)
        if inspect.ismodule(value) and not is_library(value.__name__):
            module = ModuleType(value.__name__)
            for name in (name for name in names if hasattr(value, name)):
                rest = tuple(other for other in names if other != name)
                setattr(module, name, self.of(getattr(value, name), rest))
            return module
        return value

    def dispatcher(self, source: Source) -> Any:
        if id(source) not in self._copies:
            function = _blank(source.py_func)
            options = {"fastmath": source.fastmath, "error_model": "numpy", **source.numba_options}
            fresh = self._keep(source, numba.njit(boundscheck=not source.unchecked, **options)(function))
            self._fill(function, source.py_func)
            for signature in source.signatures:
                fresh.compile(signature)
            # Globals are read-only to numba, and would match no declared array.
            if source.signatures and not any(isinstance(t, types.Array) for t in source.signatures[0].args):
                fresh.disable_compile()
        return self._copies[id(source)][1]

    def renew_attributes(self, names: tuple[str, ...]) -> None:
        """Methods that were added to numba's types cannot be copied, so they forget what they compiled."""
        for template in marked.attribute_templates(names):
            for cached in (template, *marked.templates_of(template._overload_func)):
                cached._impl_cache.clear()

    def _keep(self, original: Any, fresh: Any) -> Any:
        self._copies[id(original)] = original, fresh
        return fresh

    def _function(self, original: Any) -> Any:
        return self._fill(_blank(original), original)

    def _fill(self, function: Any, original: Any) -> Any:
        names = names_in(original.__code__)
        self.renew_attributes(names)
        for name in names & original.__globals__.keys():
            function.__globals__[name] = self.of(original.__globals__[name], names)
        for cell, old in zip(function.__closure__ or (), original.__closure__ or (), strict=True):
            if (value := contents_of(old)) is not MISSING:
                cell.cell_contents = self.of(value, names)
        return function

    def _overloaded(self, target: Any) -> Any:
        templates = [t for t in marked.templates_of(target) if hasattr(t, "_overload_func")]
        if not inspect.isfunction(target) or not templates:
            for template in templates:
                template._impl_cache.clear()
            return target
        stub = self._keep(target, _blank(target))
        stub.is_a_copy = True
        # The latest comes first, as when a notebook's cell is run again.
        for template in reversed(templates):
            options = {"boundscheck": True, **template._jit_options}
            register = extending.overload(
                stub, options, template._strict, prefer_literal=template.prefer_literal
            )
            register(self._function(template._overload_func))
        return stub

    def _decorated(self, value: Any) -> Any:
        if isinstance(value, JitClassType):
            return self._class(value.class_type)
        function = self._function(marked.functions_of(value)[0])
        if isinstance(value, extending._Intrinsic):
            return extending.intrinsic(prefer_literal=value._prefer_literal, **value._ctor_kwargs)(function)
        if isinstance(value, StencilFunc):
            return numba.stencil(**value.options)(function)
        state = value._reduce_states()
        if isinstance(value, GUFunc):
            return type(value)._rebuild(**state | {"py_func": function, "cache": False})
        signatures = [result.signature for result in value._dispatcher.overloads.values()]
        return numba.vectorize(signatures if state["frozen"] else [], identity=value.identity)(function)

    def _class(self, old: Any) -> Any:
        if old not in self._classes:
            # From Python 3.14 on, a class keeps its annotations in a function, which is no method.
            names = [name for name in old.jit_methods if not name.startswith("__annotate")]
            methods = {name: _blank(old.jit_methods[name].py_func) for name in names}
            statics = {name: _blank(f.py_func) for name, f in old.jit_static_methods.items()}
            members = methods | {name: staticmethod(function) for name, function in statics.items()}
            for name, accessors in old.jit_props.items():
                get, put = (accessors.get(role) for role in ("get", "set"))
                members[name] = property(*(f and self._function(f.py_func) for f in (get, put)))
            fields = {name: self._field_type(field) for name, field in old.struct.items()}
            self._classes[old] = jitclass(type(old.class_name, (_Written,), members), fields)
            for name, function in (methods | statics).items():
                self._fill(function, (old.jit_methods | old.jit_static_methods)[name].py_func)
            for method in self._classes[old].class_type.jit_methods.values():
                method.targetoptions["boundscheck"] = True
        return self._classes[old]

    def _field_type(self, field: Any) -> Any:
        is_class = isinstance(field, types.ClassInstanceType)
        return self._class(field.class_type).class_type.instance_type if is_class else field


def in_python(source: Source) -> Any:
    """A copy to interpret. The helpers that it calls stay in Python, and what numba marked is fresh."""
    return _Interpreting().of(Source(source.py_func))


class _Interpreting(Copier):
    def __init__(self) -> None:
        super().__init__()
        self._compiled = Copier()

    def of(self, value: Any, names: tuple[str, ...] = ()) -> Any:
        if isinstance(value, Source) and id(value) not in self._copies:
            return self._fill(self._keep(value, _blank(value.py_func)), value.py_func)
        if isinstance(value, functools.partial):
            return functools.partial(self.of(value.func), *value.args, **value.keywords)
        if isinstance(value, Source | tuple | ModuleType):
            return super().of(value, names)
        return value if inspect.isfunction(value) else self._compiled.of(value, names)


def _blank(original: Any) -> Any:
    """The same code, with globals and cells of its own."""
    cells = tuple(CellType() for _ in original.__closure__ or ())
    # Without a module's name, numba takes the globals from the function.
    names = {name: value for name, value in original.__globals__.items() if name != "__name__"}
    function = FunctionType(original.__code__, names, None, original.__defaults__, cells)
    function.__kwdefaults__, function.__qualname__ = copy.copy(original.__kwdefaults__), original.__qualname__
    return function
