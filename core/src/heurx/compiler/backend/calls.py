"""Calls from compiled code: to routines, which are compiled on demand, and back to Python."""

# mypy: disable-error-code="misc, untyped-decorator"

import inspect
from collections.abc import Callable
from typing import Any

from numba import extending
from numba.core import cgutils, errors, imputils, types, typing
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate

from heurx.compiler.backend.fragments import fragment
from heurx.compiler.backend.values import PartType, PointerModel, load_constant, type_of, word_pointer
from heurx.compiler.routines import Routine

_RESULTS = {"float": types.float64, "int": types.int64, "bool": types.boolean, "None": types.none}


class CalleeType(types.Callable):
    """A routine, or a method together with the part that it is called on."""

    def __init__(self, callee: Any, receiver: PartType | None) -> None:
        self.callee, self.receiver = callee, receiver
        self._lowerings: dict[Any, Any] = {}
        super().__init__(f"{callee.__qualname__}")

    @property
    def key(self) -> Any:
        return self.callee, self.receiver

    def get_call_type(self, context: Any, arguments: Any, named: Any) -> Any:
        declared = inspect.signature(self.callee)
        receivers = (self.receiver,) if self.receiver else ()
        try:
            bound = declared.bind(*receivers, *arguments, **dict(named))
        except TypeError as error:
            raise errors.TypingError(f"{self.name}(): {error}") from None
        bound.apply_defaults()
        kinds = [t if isinstance(t, types.Type) else context.resolve_value_type(t) for t in bound.args]
        argument_types = tuple(map(_widened, kinds))
        prepare = _routine_call if isinstance(self.callee, Routine) else _python_call
        result_type, lowering = prepare(self.callee, argument_types)
        self._lowerings[argument_types] = lowering
        cpu_target.target_context.insert_func_defn([(lowering, lowering, argument_types)])
        signature = typing.signature(result_type, *argument_types).replace(pysig=declared)
        return signature.as_method() if self.receiver else signature

    def get_call_signatures(self) -> Any:
        return (), False

    def get_impl_key(self, signature: Any) -> Any:
        return self._lowerings[signature.as_function().args]


extending.register_model(CalleeType)(PointerModel)


@extending.typeof_impl.register(Routine)
def _type_of_routine(routine: Routine, context: Any) -> CalleeType:
    return CalleeType(routine, None)


@imputils.lower_constant(CalleeType)
def _routine_constant(context: Any, builder: Any, callee_type: CalleeType, routine: Routine) -> Any:
    return context.get_dummy_value()


@extending.infer_getattr
class _PartAttributes(AttributeTemplate):
    key = PartType

    def generic_resolve(self, part_type: PartType, name: str) -> Any:
        slot = part_type.kind.slots.get(name)
        if slot and slot.kind != "callback":
            return type_of(slot.kind)
        member = getattr(part_type.kind.cls, name, None)
        return CalleeType(member, part_type) if slot or isinstance(member, Routine) else None


def _widened(value_type: Any) -> Any:
    """One width of integer for all calls, so that a routine is compiled once."""
    value_type = types.unliteral(value_type)
    return types.int64 if isinstance(value_type, types.Integer) and value_type.bitwidth < 64 else value_type


def _routine_call(routine: Routine, argument_types: Any) -> tuple[Any, Callable[..., Any]]:
    result = fragment(routine, argument_types)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        context.add_linking_libs([result.library])
        returned = context.call_internal(builder, result.fndesc, result.signature, values)
        return _widen(context, builder, returned, result.signature.return_type)

    return _widened_throughout(result.signature.return_type), lower


def _widened_throughout(value_type: Any) -> Any:
    """Results are widened too, so that moves have one type whichever arrays their numbers came from."""
    if not isinstance(value_type, types.BaseTuple):
        return _widened(value_type)
    items = [_widened_throughout(item) for item in value_type]
    return types.BaseTuple.from_types(items, getattr(value_type, "instance_class", None))


def _widen(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    wide = _widened_throughout(value_type)
    if not isinstance(value_type, types.BaseTuple):
        return context.cast(builder, value, value_type, wide)
    items = zip(cgutils.unpack_tuple(builder, value, len(value_type)), value_type, strict=True)
    return context.make_tuple(builder, wide, [_widen(context, builder, *item) for item in items])


def _python_call(method: Any, argument_types: Any) -> tuple[Any, Callable[..., Any]]:
    annotation = method.__annotations__.get("return", "")
    result_type = _RESULTS.get(getattr(annotation, "__name__", str(annotation)))
    if result_type is None or any(isinstance(t, types.Array | PartType) for t in argument_types[1:]):
        raise errors.TypingError(
            f"{method.__qualname__} stays in Python, so it must take only numbers and be annotated "
            "to return float, int, bool or None"
        )
    slots = argument_types[0].kind.slots

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        api = context.get_python_api(builder)
        function, part = (
            load_constant(builder, word_pointer(builder, values[0], word, api.pyobj))
            for word in (slots[method.__name__].word, 0)
        )
        gil = api.gil_ensure()
        boxed = [api.from_native_value(*pair) for pair in zip(argument_types[1:], values[1:], strict=True)]
        returned = api.call_function_objargs(function, [part, *boxed])
        for argument in boxed:
            api.decref(argument)
        _leave_if(cgutils.is_null(builder, returned), context, builder, api, gil)
        native = api.to_native_value(result_type, returned)
        api.decref(returned)
        _leave_if(native.is_error, context, builder, api, gil)
        api.gil_release(gil)
        return native.value

    return result_type, lower


def _leave_if(failed: Any, context: Any, builder: Any, api: Any, gil: Any) -> None:
    with builder.if_then(failed, likely=False):
        api.gil_release(gil)
        context.call_conv.return_exc(builder)
