"""numba's typing and target contexts, as one fragment sees them."""

# mypy: disable-error-code="misc"

import copy
import operator
from typing import Any

from numba.core import callconv, cpu, cpu_options, types, typing
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext

from heurx.compiler.backend.calls import Caller, call_to
from heurx.compiler.backend.drafts import Draft
from heurx.compiler.backend.values import CalleeType, LinkType, PartType, attribute_type

_NUMBERS = (types.Integer, types.Float, types.Boolean)
_signatures: dict[Any, Any] = {}


def is_element(array: Any, index: Any) -> bool:
    """Whether `array[index]` is one number."""
    indices = index if isinstance(index, types.BaseTuple) else (index,)
    return (
        type(array) is types.Array
        and isinstance(array.dtype, _NUMBERS)
        and len(indices) == array.ndim
        and all(isinstance(item, types.Integer) for item in indices)
    )


def scalar_builtin(function: Any, arguments: Any) -> Any:
    """`int`, `min` or `max`, if it is called on numbers. numba would compile a function for each."""
    builtin = function.typing_key if isinstance(function, types.Function) else None
    fits = len(arguments) == 1 if builtin is int else builtin in (min, max) and len(arguments) > 1
    return builtin if fits and all(isinstance(item, _NUMBERS) for item in arguments) else None


class Typing:
    """Answers the commonest questions itself; numba would try every template for each, again and again."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._numba = caller, cpu_target.typing_context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._numba, name)

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        if isinstance(owner, PartType):
            return attribute_type(owner, name)
        return self._numba.resolve_getattr(owner, name)

    def resolve_setitem(self, array: Any, index: Any, value: Any) -> Any:
        if is_element(array, index) and array.mutable and isinstance(value, _NUMBERS):
            return typing.signature(types.none, array, index, array.dtype)
        return self._numba.resolve_setitem(array, index, value)

    def resolve_static_setitem(self, array: Any, index: Any, value: Any) -> Any:
        return (
            None
            if type(array) is types.Array and isinstance(index, int)
            else self._numba.resolve_static_setitem(array, index, value)
        )

    def resolve_function_type(self, function: Any, arguments: Any, named: Any) -> Any:
        if isinstance(function, CalleeType | LinkType):
            given = (*arguments, *named.values())
            return typing.signature(call_to(function, given, tuple(named), self._caller).result_type, *given)
        if function is operator.getitem and is_element(*arguments):
            return typing.signature(arguments[0].dtype, *arguments)
        if not named and (builtin := scalar_builtin(function, arguments)):
            plain = [types.unliteral(item) for item in arguments]
            result = self._numba.unify_types(*plain)
            if builtin is int and not isinstance(result, types.Integer):
                result = types.int64
            return typing.signature(result, *plain)
        if named or not all(isinstance(item, _NUMBERS) for item in arguments):
            return self._numba.resolve_function_type(function, arguments, named)
        key = function, tuple(arguments)
        if key not in _signatures:
            signature = self._numba.resolve_function_type(function, arguments, named)
            if signature is None or not _is_builtin(function):
                return signature
            _signatures[key] = signature
        return _signatures[key]


def _is_builtin(function: Any) -> bool:
    target = function.typing_key if isinstance(function, types.Function) else function
    return isinstance(function, types.NumberClass) or getattr(target, "__module__", None) in (
        "builtins",
        "_operator",
        "math",
    )


class Target(cpu.CPUContext):
    """Names the function in its errors, refuses to divide integers by zero, and may count no references."""

    draft: Draft
    function_name: str
    counts_references: bool
    _original: Any

    @staticmethod
    def for_draft(draft: Draft, name: str, checked: bool, fastmath: Any, counts_references: bool) -> "Target":
        original = cpu_target.target_context.subtarget(
            enable_nrt=True,
            enable_boundscheck=checked,
            fastmath=cpu_options.FastMathOptions(fastmath),
            error_model=callconv.create_error_model("numpy", cpu_target.target_context),
        )
        target: Target = copy.copy(original)
        target.__class__, target._original, target.environment = Target, original, draft.environment
        target.draft, target.function_name, target.counts_references = draft, name, counts_references
        target.error_model = _ErrorModel(target.call_conv)
        target.nrt = (NRTContext if counts_references else _Borrowing)(target, True)
        return target

    @property
    def call_conv(self) -> Any:
        return _Convention(self)

    def get_env_name(self, descriptor: Any) -> str:
        return str(self.draft.environment.env_name)

    def compile_subroutine(self, *arguments: Any, **named: Any) -> Any:
        """numba shares these among all functions, so they must be compiled its own way."""
        return self._original.compile_subroutine(*arguments, **named)

    def _compile_subroutine_no_cache(self, *arguments: Any, **named: Any) -> Any:
        return self._original._compile_subroutine_no_cache(*arguments, **named)


class _Convention(callconv.CPUCallConv):
    def return_user_exc(
        self, builder: Any, error: Any, arguments: Any = None, loc: Any = None, **named: Any
    ) -> None:
        if loc is None and error in (IndexError, ZeroDivisionError) and arguments:
            arguments = (f"{arguments[0]} in {self.context.function_name}",)
        if self.context.counts_references:
            super().return_user_exc(builder, error, arguments, loc, **named)
        else:
            # Without a `try` to look for, raising takes two instructions.
            self.set_static_user_exc(builder, error, arguments, loc, **named)
            builder.ret(callconv.RETCODE_USEREXC)


class _ErrorModel(callconv.NumpyErrorModel):
    def fp_zero_division(self, builder: Any, exc_args: Any = None, loc: Any = None) -> bool:
        """A float can be infinite, as in numpy, but an integer has no right answer."""
        of_integers = bool(exc_args and exc_args[0].startswith("integer"))
        if of_integers:
            self.call_conv.return_user_exc(builder, ZeroDivisionError, exc_args)
        return of_integers


class _Borrowing(NRTContext):
    def incref(self, builder: Any, value_type: Any, value: Any) -> None:
        pass

    decref = incref
