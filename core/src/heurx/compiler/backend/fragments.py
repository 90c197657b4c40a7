"""Compiles one routine, for one combination of argument types, into a fragment."""

from typing import Any

from numba.core import (
    compiler,
    cpu_options,
    errors,
    fastmathpass,
    funcdesc,
    ir_utils,
    typed_passes,
    untyped_passes,
)
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.parfors.parfor import ParforDiagnostics

from heurx.compiler.backend.calls import Caller, declared_signature
from heurx.compiler.backend.contexts import Target, Typing
from heurx.compiler.backend.diagnostics import located, name_of, refuse_bad_assignments
from heurx.compiler.backend.drafts import Draft, Fragment, key_for, known, spelled, symbol
from heurx.compiler.backend.lowering import Lowering, only_borrows
from heurx.compiler.backend.reading import run, untyped
from heurx.compiler.backend.values import PartType, session
from heurx.compiler.overhead import overhead
from heurx.compiler.scopes import Scope, Way

# Forcing every function inline multiplies compile time for no gain; LLVM decides on the longer ones.
_ALWAYS_INLINE_BYTECODE = 700
# numba's passes report some code that they cannot handle by plain Python errors.
_REFUSALS = (
    errors.NumbaError,
    errors.UnsupportedBytecodeError,
    NotImplementedError,
    AssertionError,
    AttributeError,
    KeyError,
    TypeError,
)


def fragment(scope: Scope, argument_types: tuple[Any, ...], wary: bool) -> Fragment:
    """A `wary` fragment checks its indices even if it is marked unchecked, as a user's code has called it."""
    key = key_for(scope, [spelled(kind) for kind in argument_types], wary)
    if found := known(key):
        return found
    if key not in session.failures:
        recursion = errors.TypingError(f"{name_of(scope, argument_types)} calls itself; write a loop")
        session.failures[key] = str(recursion)
        try:
            found = _compile(key, scope, argument_types, wary)
        except _REFUSALS as error:
            session.failures[key] = located(error, scope, argument_types)
        else:
            del session.failures[key]
            session.on_fragment(found)
            overhead.report_progress(functions=1)
            return found
    raise errors.TypingError(session.failures[key])


def _compile(key: str, scope: Scope, argument_types: tuple[Any, ...], wary: bool) -> Fragment:
    source, state = scope.source, _state(scope, argument_types)
    checked = wary or not source.unchecked
    caller = Caller(fragment, wary or (scope.users and checked))
    with ConfigStack().enter(state.flags.copy()):
        untyped(scope, state)
        _infer_types(state, caller)
        counts_references = _prepare_for_lowering(state)
        draft = Draft(key)
        context = Target.for_draft(
            draft, name_of(scope, argument_types), checked, source.fastmath, counts_references
        )
        descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            lambda *_, **__: symbol(key),
            False,
            False,
            (),
        )
        descriptor.env_name, descriptor.global_dict = draft.environment.env_name, {"__name__": __name__}
        with context.push_code_library(draft):
            lowering = Lowering(context, draft, descriptor, state.func_ir, state.metadata)
            lowering.caller, draft.environment = caller, lowering.env
            lowering.lower_normal_function(descriptor)
    if context.fastmath:
        fastmathpass.rewrite_module(draft.module, context.fastmath)
    if source.inline is not None or len(scope.function.__code__.co_code) <= _ALWAYS_INLINE_BYTECODE:
        lowering.function.attributes.add("noinline" if source.inline is False else "alwaysinline")
    return draft.finish(state.return_type, never_inlined=source.inline is False)


def _state(scope: Scope, argument_types: tuple[Any, ...]) -> Any:
    """What numba's passes expect to find."""
    flags, declared = compiler.Flags(), declared_signature(scope, argument_types)
    flags.nrt, flags.error_model = True, "numpy"
    flags.fastmath = cpu_options.FastMathOptions(scope.source.fastmath)
    return compiler.StateDict(
        typingctx=cpu_target.typing_context,
        targetctx=cpu_target.target_context.subtarget(enable_nrt=True),
        args=(*argument_types, PartType(scope.name)) if scope.has_data else argument_types,
        return_type=declared and declared.return_type,
        flags=flags,
        locals=dict(scope.source.numba_options.get("locals", {})) if scope.way < Way.BY_NUMBA else {},
        metadata={},
        reload_init=[],
        typemap=None,
        calltypes=None,
        library=None,
        pipeline=compiler.Compiler,
        parfor_diagnostics=ParforDiagnostics(),
        status=compiler._CompileStatus(can_fallback=False),
    )


def _infer_types(state: Any, caller: Caller) -> None:
    state.typemap, state.return_type, state.calltypes, _ = typed_passes.type_inference_stage(
        Typing(caller), state.targetctx, state.func_ir, state.args, state.return_type, state.locals
    )
    refuse_bad_assignments(state.func_ir, state.typemap)
    state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


def _prepare_for_lowering(state: Any) -> bool:
    """Whether the function must count references. Most need not, and so need none of these passes."""
    if not state.func_id.code.co_exceptiontable and only_borrows(state.func_ir, state.typemap):
        return False
    run(state, untyped_passes.IRProcessing, typed_passes.InlineOverloads, typed_passes.NopythonRewrites)
    run(state, typed_passes.NoPythonSupportedFeatureValidation, typed_passes.IRLegalization)
    return True
