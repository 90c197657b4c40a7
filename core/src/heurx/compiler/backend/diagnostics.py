"""Cuts numba's pages of error text down to the component, the method, the line and the cause."""

import inspect
import linecache
import re
from typing import Any

from numba.core import errors, ir, types

from heurx.compiler.backend.values import PartType, session, type_of
from heurx.compiler.programs import RefusedError
from heurx.compiler.scopes import Scope, Unusable
from heurx.errors import CompileError

# numba rewraps an error at every caller, so the innermost account travels inside the text: the scopes
# from the one at fault outwards, the problem, and the fix.
_ACCOUNT = re.compile("\x02(.*?)\x1f(.*?)\x1f(.*?)\x03", re.DOTALL)
_FINAL = "final"
_NOISE = re.compile(r"\x1b\[[\d;]*m|Failed in nopython mode pipeline.*|_[0-9a-f]{32}")
_CAUSES = [
    (r"Untyped global name '([\w.]+)'.*", r"compiled code cannot use the global \1"),
    (r"Unknown attribute '(\w+)' of type (\w+)$", r"\2 has no field or compilable method '\1'"),
    (r"Cannot resolve setattr: \((\w+)\)\.(\w+).*", r"\1 must declare \2, as in `\2: int = heurx.state(0)`"),
    (r"Type of variable .* cannot be determined.*", "a type is unknown; numba loses that of `:=` in a loop"),
    (r"No implementation of function .* found for signature: >>> (.*)", r"numba cannot compile \1"),
]
_METHOD_FIX = "change the line, mark the method @heurx.in_python, or leave the whole class uncompiled"
_FUNCTION_FIX = "change the line, or remove the function's decorator, and it will run in Python"


class _UnusableError(errors.TypingError):  # type: ignore[misc]
    """Its cause and its fix are known, and numba can do no better."""

    fix = ""


def name_of(scope: Scope, argument_types: Any) -> str:
    function = scope.function
    if "." in function.__qualname__ and argument_types and isinstance(argument_types[0], PartType):
        return f"{argument_types[0].kind.methods.cls.__name__}.{function.__name__}"
    return str(function.__qualname__).rpartition("<locals>.")[2]


def unusable(subject: str, name: str, kind: Unusable, place: Any) -> Any:
    """The error for a value that compiled code cannot read."""
    if isinstance(kind.value, list | set | dict):
        error = _UnusableError(
            f"{subject} {'is' if name == 'it' else 'holds'} a {kind.name}, which compiled code cannot read",
            place,
        )
        error.fix = "keep the data in a numpy array, a tuple or a named tuple"
        if isinstance(kind.value, list) and name != "it":
            error.fix = f"make it a numpy array: {name} = np.array({name})"
        return error
    if inspect.isfunction(kind.value):
        error = _UnusableError(f"it calls {kind.value.__name__}, which is not marked @heurx.helper", place)
        error.fix = f"put @heurx.helper above {kind.value.__name__}"
        return error
    if kind.name == "recursion":
        return errors.TypingError(f"{name} calls itself; write a loop", place)
    return errors.TypingError(f"compiled code cannot use {subject}, of type {kind.name}", place)


def located(error: Exception, scope: Scope, argument_types: Any) -> str:
    """The account of the innermost routine that failed, in a few lines."""
    if account := _ACCOUNT.search(str(error)):
        return f"\x02{account[1]} {scope.name}\x1f{account[2]}\x1f{account[3]}\x03"
    code, place = scope.function.__code__, getattr(error, "loc", None)
    line = place.line if place and place.filename == code.co_filename else code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
    where = f"{code.co_filename}, line {line}" + (f":\n    {source}" if source else "")
    problem = f"{name_of(scope, argument_types)} does not compile: {_cause(error)}\n  {where}"
    if isinstance(error, _UnusableError):
        return f"\x02{_FINAL}\x1f{problem}\x1f{error.fix}\x03"
    return f"\x02{scope.name}\x1f{problem}\x1f{_METHOD_FIX if scope.is_method else _FUNCTION_FIX}\x03"


def refusal(error: Exception, scope: Scope) -> RefusedError:
    inner = _ACCOUNT.search(str(error))
    account = inner or _ACCOUNT.search(located(error, scope, ()))
    assert account
    names = account[1].split() if inner and _FINAL not in account[1] else []
    return RefusedError(CompileError(account[2], account[3]), [session.kinds[name] for name in names])


def refuse_bad_assignments(function: Any, type_named: Any) -> None:
    """numba would let an array field dangle, and cut a float down to fit an integer field."""
    for block in function.blocks.values():
        for assignment in block.find_insts(ir.SetAttr):
            part, given = (type_named[side.name] for side in (assignment.target, assignment.value))
            if not isinstance(part, PartType):
                continue
            name = assignment.attr
            field = type_of(part.kind.slots[name].kind)
            if not isinstance(field, types.Number | types.Boolean):
                raise errors.TypingError(
                    f"the field {name!r} cannot be rebound; write into it", assignment.loc
                )
            if isinstance(given, types.Float) and isinstance(field, types.Integer):
                raise errors.TypingError(
                    f"the field {name!r} is declared int, but gets a float", assignment.loc
                )


def _cause(error: Exception) -> str:
    lines = [line.strip() for line in _NOISE.sub("", str(error)).splitlines() if line.strip()]
    cause = " ".join(lines[:2] if lines and lines[0].endswith(":") else lines[:1])
    for pattern, plain in _CAUSES:
        cause = re.sub(pattern, plain, cause)
    return cause[:300]
