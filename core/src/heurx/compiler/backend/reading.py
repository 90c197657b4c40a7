"""Reads a function's bytecode, and makes it take its globals and closure variables from its scope."""

import inspect
from typing import Any

from numba.core import (
    analysis,
    bytecode,
    errors,
    interpreter,
    ir,
    ir_utils,
    rewrites,
    ssa,
    transforms,
    untyped_passes,
)

from heurx.compiler.backend.diagnostics import unusable
from heurx.compiler.backend.values import UnusableError, constant_of, session, type_of
from heurx.compiler.layout import Constant, size_of
from heurx.compiler.references import names_in
from heurx.compiler.scopes import Foreign, Scope, Way

SCOPE = "$scope"


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, peepholes: Any, function: Any) -> Any:
        """Two slow steps are only for `with` and for dicts."""
        found = features(function)
        needs = {
            interpreter.peep_hole_delete_with_exit: ir.EnterWith,
            interpreter.peep_hole_fuse_dict_add_updates: "build_map",
        }
        return super().post_process(
            [step for step in peepholes if needs.get(step, ir.Assign) in found], function
        )


def untyped(scope: Scope, state: Any) -> None:
    """Fill `state.func_ir`. A pass of numba's runs only if the function has what that pass is for."""
    function = _handed_to_numba(scope) if scope.way is Way.BY_NUMBA else scope.function
    state.func_id = bytecode.FunctionIdentity.from_function(function)
    state.func_id.arg_names = list(inspect.signature(function, follow_wrapped=False).parameters)
    state.func_id.arg_count = len(state.func_id.arg_names)
    state.func_ir = _Interpreter(state.func_id).interpret(bytecode.ByteCode(state.func_id))
    state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)
    found = features(state.func_ir)
    if state.func_ir.is_generator or ir.EnterWith in found:
        raise errors.UnsupportedError("`yield` and `with` compile only in a function that takes no parts")
    if found & {"make_function", "build_list"}:
        run(state, untyped_passes.IRProcessing, untyped_passes.InlineClosureLikes)
    if scope.way is not Way.BY_NUMBA:
        session.copier.renew_attributes(names_in(function.__code__) if scope.users else ())
        _read_from_scope(scope, state.func_ir)
    if scope.has_data:
        _add_scope_parameter(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
    _simplify(scope, state, found)


def run(state: Any, *passes: Any) -> None:
    for step in passes:
        step().run_pass(state)


def features(function: Any) -> set[Any]:
    """The kinds of statement and of expression in a function."""
    found = set()
    for block in function.blocks.values():
        for step in block.body:
            found.add(type(step))
            if isinstance(step, ir.Assign) and isinstance(step.value, ir.Expr):
                found.add(step.value.op)
    return found


def _simplify(scope: Scope, state: Any, found: set[Any]) -> None:
    passes = untyped_passes
    names = set(names_in(state.func_id.code))
    analysis.rewrite_semantic_constants(state.func_ir, state.args)
    analysis.dead_branch_prune(state.func_ir, state.args)
    _note_constants(state)
    if found & {ir.Raise, ir.TryRaise}:
        run(state, passes.RewriteDynamicRaises)
    if "make_function" in found and "make_function" in features(state.func_ir):
        # numba would compile the inner function on its own, with whatever it reads frozen.
        if not all(_is_literal(slot.kind) for slot in scope.slots.values()):
            raise errors.UnsupportedError("an inner function that is passed on cannot read globals")
        run(state, passes.MakeFunctionToJitFunction)
    if any(getattr(slot.kind, "name", "").endswith("literal_unroll") for slot in scope.slots.values()):
        run(state, passes.IRProcessing, passes.LiteralUnroll)
    state.func_ir = ssa.reconstruct_ssa(state.func_ir)
    passes.ReconstructSSA()._patch_locals(state)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
    if ir.Branch in found:
        analysis.dead_branch_prune(state.func_ir, state.args)
    if names & {"isinstance", "hasattr"}:
        run(state, passes.IRProcessing, passes.LiteralPropagationSubPipelinePass)


def _note_constants(state: Any) -> None:
    """numba's rewrites for constant indices, powers and messages, without its analysis of lifetimes."""
    blocks = state.func_ir.blocks
    for rewrite_class in rewrites.rewrite_registry.rewrites["before-inference"]:
        rewrite = rewrite_class(state)
        for label in blocks:
            while rewrite.match(state.func_ir, blocks[label], None, None):
                blocks[label] = rewrite.apply()


def _is_literal(kind: Any) -> bool:
    return isinstance(kind, Constant) and not isinstance(kind, Foreign) and not isinstance(kind.value, Scope)


def _read_from_scope(scope: Scope, function: Any) -> None:
    """Replace each read of a name, or of attributes of one, by its constant or by a read from the scope."""
    assignments = [step for block in function.blocks.values() for step in block.find_insts(ir.Assign)]
    paths = {id(step.value): _path(function, step.value) for step in assignments}
    prefixes = {name.rsplit(".", cut)[0] for name in scope.slots for cut in range(1, name.count(".") + 1)}
    for step in assignments:
        path = paths[id(step.value)]
        if path in scope.slots and not (
            path in prefixes and _only_followed(step, assignments, paths, scope, prefixes)
        ):
            step.value = _value(scope, path, step)
        elif path in prefixes:
            step.value = ir.Const(None, step.loc)


def _only_followed(
    step: Any, assignments: list[Any], paths: dict[int, Any], scope: Scope, prefixes: set[str]
) -> bool:
    """Whether this read, of something that is used whole elsewhere, only leads to one of its attributes."""
    return step.target.is_temp and any(
        (paths.get(id(other.value)) in scope.slots or paths.get(id(other.value)) in prefixes)
        and getattr(other.value, "op", None) == "getattr"
        and other.value.value is step.target
        for other in assignments
    )


def _path(function: Any, value: Any) -> str | None:
    if isinstance(value, ir.Global | ir.FreeVar):
        return str(value.name)
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = _path(function, ir_utils.guard(ir_utils.get_definition, function, value.value))
        return owner and f"{owner}.{value.attr}"
    return None


def _value(scope: Scope, path: str, step: Any) -> Any:
    kind = scope.slots[path].kind
    try:
        if size_of(kind) == 0:
            return ir.Global(path, constant_of(kind), step.loc)
        type_of(kind)
    except UnusableError as error:
        raise unusable(f"the global {path}", path, error.kind, step.loc) from None
    return ir.Expr.getattr(ir.Var(step.target.scope, SCOPE, step.loc), path, step.loc)


def _add_scope_parameter(function: Any) -> None:
    first = function.blocks[min(function.blocks)]
    variable = first.scope.define(SCOPE, function.loc)
    first.body.insert(0, ir.Assign(ir.Arg(SCOPE, function.arg_count, function.loc), variable, function.loc))
    function.arg_names, function.arg_count = (*function.arg_names, SCOPE), function.arg_count + 1


def _handed_to_numba(scope: Scope) -> Any:
    """A function with the same parameters, which calls a fresh copy that numba compiles its own way."""
    parameters = scope.source.parameters().values()
    forms: dict[Any, str] = {
        inspect.Parameter.VAR_POSITIONAL: "*{0}",
        inspect.Parameter.KEYWORD_ONLY: "{0}={0}",
    }
    passed = ", ".join(forms.get(each.kind, "{0}").format(each.name) for each in parameters)
    namespace = {"__name__": __name__, "_fresh_copy": session.copier.dispatcher(scope.source)}
    return eval(f"lambda {', '.join(each.name for each in parameters)}: _fresh_copy({passed})", namespace)
