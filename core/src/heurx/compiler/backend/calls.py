"""Calls from compiled code: to routines, which are compiled on demand, to links, and back to Python."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from numba.core import cgutils, errors, imputils, types, typing
from numba.core.registry import cpu_target

from heurx.compiler.backend.drafts import Fragment
from heurx.compiler.backend.values import (
    CalleeType,
    LinkType,
    PartType,
    load_constant,
    read,
    session,
    type_of,
)
from heurx.compiler.images import SCOPES_WORD
from heurx.compiler.references import package_of
from heurx.compiler.scopes import Scope
from heurx.compiler.sources import OMITTED

_RESULTS = {"float": types.float64, "int": types.int64, "bool": types.boolean, "None": types.none}


class Call(NamedTuple):
    """`emit(context, builder, callee, arguments)` generates the call, and returns its value."""

    result_type: Any
    emit: Callable[[Any, Any, Any, Sequence[Any]], Any]


class Caller(NamedTuple):
    """`fragment(scope, types, wary)` compiles a callee. A `wary` caller may pass any index to a plugin."""

    fragment: Callable[[Scope, tuple[Any, ...], bool], Fragment]
    wary: bool


def call_to(callee: Any, given: tuple[Any, ...], names: tuple[str, ...], caller: Caller) -> Call:
    """A call with arguments of the `given` types, the last of which have `names`."""
    key = callee, given, names, caller.wary
    if key not in session.calls:
        if isinstance(callee, LinkType):
            session.calls[key] = _link_call(callee, given)
        elif callee.receiver is None:
            session.calls[key] = _routine_call(session.kinds[callee.member], given, names, caller)
        elif callee.member in callee.receiver.kind.methods.callbacks:
            session.calls[key] = _python_call(callee, given, names)
        else:
            session.calls[key] = _method_call(callee, given, names, caller)
    return session.calls[key]  # type: ignore[no-any-return]


def invoke(context: Any, builder: Any, function: Any, result_type: Any, kinds: Any, values: Any) -> Any:
    """Call a function of numba's convention, and return from the caller if it raised."""
    convention = context.call_conv
    if context.counts_references or isinstance(result_type, types.Optional):
        status, result = convention.call_function(builder, function, result_type, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return imputils.fix_returning_optional(
            context, builder, typing.signature(result_type), status, result
        )
    place = cgutils.alloca_once(builder, convention.get_return_type(result_type).pointee)
    flat = context.get_arg_packer(kinds).as_arguments(builder, values)
    status = builder.call(function, [place, builder.function.args[1], *flat])
    with builder.if_then(builder.icmp_signed("!=", status, status.type(0)), likely=False):
        builder.ret(status)
    return context.get_returned_value(builder, result_type, builder.load(place))


def _method_call(callee: CalleeType, given: Any, names: tuple[str, ...], caller: Caller) -> Call:
    assert callee.receiver is not None
    methods = callee.receiver.kind.methods
    scope, place = methods.scopes[callee.member], list(methods.scopes).index(callee.member)
    inherited = methods.users and not scope.users
    call = _routine_call(
        scope, (callee.receiver, *given), names, caller._replace(wary=caller.wary or inherited)
    )

    def emit(context: Any, builder: Any, part: Any, values: Sequence[Any]) -> Any:
        data = scope.has_data and load_constant(builder, load_constant(builder, part, SCOPES_WORD), place)
        return call.emit(context, builder, data, [part, *values])

    return Call(call.result_type, emit)


def _routine_call(scope: Scope, given: Any, names: tuple[str, ...], caller: Caller) -> Call:
    positional = len(given) - len(names)
    try:
        places = scope.source.bind(
            range(positional), dict(zip(names, range(positional, len(given)), strict=True))
        )
    except TypeError as error:
        raise errors.TypingError(f"{scope.function.__qualname__}(): {error}") from None
    defaults = (
        [scope.slots.get(f"default {name}") for name in scope.source.parameters()]
        if OMITTED in places
        else []
    )

    def gather(
        items: Sequence[Any], default: Callable[[Any], Any], pack: Callable[[list[int]], Any]
    ) -> list[Any]:
        return [
            default(defaults[n]) if at is OMITTED else pack(at) if isinstance(at, list) else items[at]
            for n, at in enumerate(places)
        ]

    def rest(indices: list[int]) -> Any:
        return types.Tuple([given[index] for index in indices])

    passed = gather(given, lambda slot: type_of(slot.kind), rest)
    taken = _declared(scope, tuple(map(_widened, passed)))
    wary = caller.wary and not scope.users and package_of(scope.function) != "heurx"
    callee = caller.fragment(scope, taken, wary)
    result_type = _widened(callee.result_type)

    def emit(context: Any, builder: Any, data: Any, values: Sequence[Any]) -> Any:
        values = gather(
            values,
            lambda slot: read(context, builder, data, *slot),
            lambda indices: context.make_tuple(builder, rest(indices), [values[i] for i in indices]),
        )
        values = [context.cast(builder, *each) for each in zip(values, passed, taken, strict=True)]
        kinds = (*taken, PartType(scope.name)) if scope.has_data else taken
        function = context.draft.declare(
            callee, context.call_conv.get_function_type(callee.result_type, kinds)
        )
        result = invoke(context, builder, function, callee.result_type, kinds, [*values, data][: len(kinds)])
        return _widen(context, builder, result, callee.result_type)

    return Call(result_type, emit)


def declared_signature(scope: Scope, given: tuple[Any, ...]) -> Any:
    """The signature that numba would choose among those declared, if any fits."""
    if not scope.source.signatures:
        return None
    writable = [t.copy(readonly=False) if isinstance(t, types.Array) else t for t in given]
    return cpu_target.typing_context.resolve_overload(scope.function, scope.source.signatures, writable, {})


def _declared(scope: Scope, given: tuple[Any, ...]) -> tuple[Any, ...]:
    if not (signature := declared_signature(scope, given)):
        return given
    return tuple(t if isinstance(t, types.Array) else to for t, to in zip(given, signature.args, strict=True))


def _widened(value_type: Any) -> Any:
    """One width of integer, so that a routine is compiled once, and moves from any arrays have one type."""
    value_type = types.unliteral(value_type)
    if isinstance(value_type, types.BaseTuple):
        return types.BaseTuple.from_types(
            list(map(_widened, value_type)), getattr(value_type, "instance_class", None)
        )
    return types.int64 if isinstance(value_type, types.Integer) and value_type.bitwidth < 64 else value_type


def _widen(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    return context.cast(builder, value, value_type, _widened(value_type))


def link_function_type(link: Any) -> tuple[Any, tuple[Any, ...], Any]:
    result_type, kinds = type_of(link.result), (types.voidptr, *map(type_of, link.arguments))
    return result_type, kinds, cpu_target.target_context.call_conv.get_function_type(result_type, kinds)


def _link_call(link: LinkType, given: Any) -> Call:
    if len(given) != len(link.kind.arguments):
        raise errors.TypingError(f"{link} is given {len(given)} arguments")
    result_type, kinds, function_type = link_function_type(link.kind)

    def emit(context: Any, builder: Any, block: Any, values: Sequence[Any]) -> Any:
        function, data = (
            load_constant(builder, block, 0, function_type.as_pointer()),
            load_constant(builder, block, 1),
        )
        values = [context.cast(builder, *each) for each in zip(values, given, kinds[1:], strict=True)]
        return invoke(context, builder, function, result_type, kinds, [data, *values])

    return Call(result_type, emit)


def _python_call(callee: CalleeType, given: Any, names: tuple[str, ...]) -> Call:
    assert callee.receiver is not None
    method, word = (
        callee.receiver.kind.methods.callbacks[callee.member],
        callee.receiver.kind.slots[callee.member].word,
    )
    annotation = method.__annotations__.get("return", "")
    result_type = _RESULTS.get(getattr(annotation, "__name__", str(annotation)))
    if result_type is None or any(isinstance(t, types.Array) for t in given):
        raise errors.TypingError(
            f"{method.__qualname__} stays in Python, so it must take only numbers or parts and be annotated "
            "to return float, int, bool or None"
        )

    def emit(context: Any, builder: Any, part: Any, values: Sequence[Any]) -> Any:
        api = context.get_python_api(builder)
        function, owner = load_constant(builder, part, word), load_constant(builder, part, 0)
        gil = api.gil_ensure()
        boxed = [_boxed(context, builder, api, *each) for each in zip(given, values, strict=True)]
        positional = len(given) - len(names)
        if names:
            arguments = api.tuple_pack([owner, *boxed[:positional]])
            named = api.dict_pack(list(zip(names, boxed[positional:], strict=True)))
            returned, boxed = api.call(function, arguments, named), [*boxed, arguments, named]
        else:
            returned = api.call_function_objargs(function, [owner, *boxed])
        for argument in boxed:
            api.decref(argument)
        _leave_if(cgutils.is_null(builder, returned), context, builder, api, gil)
        native = api.to_native_value(result_type, returned)
        api.decref(returned)
        _leave_if(native.is_error, context, builder, api, gil)
        api.gil_release(gil)
        return native.value

    return Call(result_type, emit)


def _boxed(context: Any, builder: Any, api: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, PartType):
        return api.from_native_value(_widened(kind), _widen(context, builder, value, kind))
    api.incref(part := load_constant(builder, value, 0))
    return part


def _leave_if(failed: Any, context: Any, builder: Any, api: Any, gil: Any) -> None:
    with builder.if_then(failed, likely=False):
        api.gil_release(gil)
        context.call_conv.return_exc(builder)
