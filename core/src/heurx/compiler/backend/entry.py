"""A whole program: the ways into it from Python and from other programs, and all the fragments it reaches."""

import contextlib
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, errors, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from heurx.compiler.backend.calls import Call, Caller, call_to, invoke, link_function_type
from heurx.compiler.backend.contexts import Target
from heurx.compiler.backend.diagnostics import refusal, unusable
from heurx.compiler.backend.drafts import Draft, Fragment
from heurx.compiler.backend.fragments import fragment
from heurx.compiler.backend.loader import ENTRY, LINK, MachineCode
from heurx.compiler.backend.units import Units
from heurx.compiler.backend.values import CalleeType, UnusableError, load_constant, read, session, type_of
from heurx.compiler.layout import LinkKind, size_of
from heurx.compiler.programs import Open, Request
from heurx.errors import InputError


def compile_programs(requests: Sequence[Request]) -> list[MachineCode]:
    """Compile the programs, and put those in the cache that another process could use."""
    with contextlib.closing(Units()) as units:
        with global_compiler_lock:
            cpu_target.target_context.refresh()
            begun = [units.program(_root(each, units), each is not requests[-1]) for each in requests]
        return [finish() for finish in begun]


def _root(request: Request, units: Units) -> Fragment:
    try:
        session.on_fragment = units.begin
        for kind in (request.scope, *request.kinds):
            session.learn(kind)
        return _ways_in(request, request.key())
    except errors.NumbaError as error:
        raise refusal(error, request.scope) from None
    finally:
        session.clear()


def _ways_in(request: Request, key: str) -> Fragment:
    draft, name = Draft(key), request.scope.function.__qualname__
    context = Target.for_draft(draft, name, True, False, counts_references=True)
    context.fndesc = SimpleNamespace(env_name=draft.environment.env_name)
    given = tuple(_argument_type(request, number) for number in range(len(request.kinds)))
    call = call_to(CalleeType(request.scope.name), given, request.names, Caller(fragment, wary=False))
    opened = tuple(kind.kind for kind in request.kinds if isinstance(kind, Open))
    with context.push_code_library(draft):
        inner = _unpacking(context, request, call, opened)
        _from_python(context, inner, call.result_type, request, opened)
        if request.linked:
            _from_programs(context, inner, call.result_type, LinkKind(opened, request.linked))
    return draft.finish(types.none, keep=False)


def _argument_type(request: Request, number: int) -> Any:
    kind = request.kinds[number]
    try:
        return type_of(kind.kind if isinstance(kind, Open) else kind)
    except UnusableError as error:
        raise unusable(f"its argument {number + 1}", "it", error.kind, None) from None


def _define(context: Any, name: str, result_type: Any, opened: Sequence[str]) -> tuple[Any, Any, Any]:
    """A function of a block of words and the open arguments: its builder, its block and those arguments."""
    kinds = (types.voidptr, *map(type_of, opened))
    function = ir.Function(
        context.draft.module, context.call_conv.get_function_type(result_type, kinds), name
    )
    builder = ir.IRBuilder(function.append_basic_block())
    block, *values = context.call_conv.decode_arguments(builder, kinds, function)
    return builder, block, values


def _unpacking(context: Any, request: Request, call: Call, opened: Sequence[str]) -> Any:
    """Reads the scope and the arguments from a block, and calls the routine."""
    builder, block, given = _define(context, "heurx_unpack", call.result_type, opened)
    builder.function.attributes.add("noinline")
    values, word = [], 1
    for kind in request.kinds:
        values.append(given.pop(0) if isinstance(kind, Open) else read(context, builder, block, word, kind))
        word += 0 if isinstance(kind, Open) else size_of(kind)
    _return(
        context,
        builder,
        call.result_type,
        call.emit(context, builder, load_constant(builder, block, 0), values),
    )
    return builder.function


def _return(context: Any, builder: Any, result_type: Any, value: Any) -> None:
    if isinstance(result_type, types.Optional):
        context.call_conv.return_optional_value(builder, result_type, result_type, value)
    else:
        context.call_conv.return_value(builder, context.get_return_value(builder, result_type, value))


def _from_python(context: Any, inner: Any, result_type: Any, request: Request, opened: Sequence[str]) -> None:
    """Takes a block whose last words are the open arguments, and returns a Python object."""
    function = ir.Function(
        context.draft.module, ir.FunctionType(cgutils.voidptr_t, [cgutils.voidptr_t]), ENTRY
    )
    builder, block = ir.IRBuilder(function.append_basic_block()), function.args[0]
    api = context.get_python_api(builder)
    first = 1 + sum(size_of(kind) for kind in request.kinds if not isinstance(kind, Open))
    values = [read(context, builder, block, first + number, kind) for number, kind in enumerate(opened)]
    kinds = (types.voidptr, *map(type_of, opened))
    thread = api.save_thread()
    status, value = context.call_conv.call_function(builder, inner, result_type, kinds, [block, *values])
    api.restore_thread(thread)
    with builder.if_then(status.is_error, likely=False):
        raiser = context.draft.shared("raise", _raiser, inline=False)
        builder.call(raiser, [status.code, status.excinfoptr])
        builder.ret(api.get_null_object())
    with builder.if_then(status.is_none):
        api.return_none()
    result_type = result_type.type if isinstance(result_type, types.Optional) else result_type
    numbers = result_type if isinstance(result_type, types.Tuple | types.UniTuple) else [result_type]
    simple = all(isinstance(kind, types.Number | types.Boolean | types.NoneType) for kind in numbers)
    environment = None if simple else context.get_env_manager(builder, return_pyobject=True)
    try:
        builder.ret(api.from_native_return(result_type, value, environment))
    except NotImplementedError:
        raise errors.TypingError(f"it returns {result_type}, which cannot be passed to Python") from None


def _raiser(context: Any) -> Any:
    def generate(builder: Any, code: Any, details: Any) -> None:
        target = context.subtarget(enable_nrt=True)
        status = target.call_conv._get_return_status(builder, code, details)
        target.call_conv.raise_error(builder, target.get_python_api(builder), status)
        builder.ret_void()

    return ir.FunctionType(ir.VoidType(), [callconv.errcode_t, callconv.excinfo_ptr_t]), generate


def _from_programs(context: Any, inner: Any, result_type: Any, link: LinkKind) -> None:
    wanted, kinds, _ = link_function_type(link)
    if result_type == wanted:
        inner.name = LINK
        return
    builder, block, values = _define(context, LINK, wanted, link.arguments)
    result = invoke(context, builder, inner, result_type, kinds, [block, *values])
    number = (
        context.get_dummy_value()
        if wanted == types.none
        else _sole(context, builder, result, result_type, wanted)
    )
    context.nrt.decref(builder, result_type, result)
    _return(context, builder, wanted, number)


def _sole(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """A number, or the only number in a tuple or an array, as numpy and DEAP have a cost."""
    if isinstance(given, types.BaseTuple) and len(given) == 1:
        return _sole(context, builder, builder.extract_value(value, 0), given[0], wanted)
    if isinstance(given, types.Array):
        array = context.make_array(given)(context, builder, value)
        with builder.if_then(builder.icmp_signed("!=", array.nitems, array.nitems.type(1)), likely=False):
            problem = f"{context.function_name} returned an array whose size is not 1"
            context.call_conv.return_user_exc(
                builder, InputError, (problem, "make it return one real number")
            )
        return _sole(
            context, builder, context.unpack_value(builder, given.dtype, array.data), given.dtype, wanted
        )
    if not isinstance(getattr(given, "type", given), types.Integer | types.Float | types.Boolean):
        raise errors.TypingError(f"it returns {given}, and must return one real number")
    return context.cast(builder, value, given, wanted)
