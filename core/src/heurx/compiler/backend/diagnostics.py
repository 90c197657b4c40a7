"""Cuts numba's pages of error text down to the component, the method, the line and the cause."""

import linecache
import re
from typing import Any

from numba.core import errors, ir, types

from heurx.compiler.backend.values import PartType, type_of
from heurx.errors import CompileError

# numba rewraps an error at every caller, so the innermost account travels inside the text.
_ACCOUNT = re.compile("\x02(.*?)\x03", re.DOTALL)
_NOISE = re.compile(r"\x1b\[[\d;]*m|Failed in nopython mode pipeline.*|_[0-9a-f]{32}")
_CAUSES = [
    (r"Untyped global name '(\w+)'.*function.*", r"it calls \1, which is not marked @heurx.helper"),
    (r"Untyped global name '(\w+)'.*", r"compiled code cannot use the global \1"),
    (r"Unknown attribute '(\w+)' of type (.*)", r"\2 has no field or compilable method '\1'"),
    (r"Cannot resolve setattr: \((\w+)\)\.(\w+).*", r"\1 must declare \2, as in `\2: int = heurx.state(0)`"),
    (r"Type of variable .* cannot be determined.*", "a type is unknown; numba loses that of `:=` in a loop"),
    (r"No implementation of function .* found for signature: >>> (.*)", r"numba cannot compile \1"),
]
_FIX = "change the line, mark the method @heurx.in_python, or leave the whole class uncompiled"


def located(error: Exception, function: Any, argument_types: Any) -> Any:
    """The error of the innermost routine that failed, in a few lines."""
    if account := _ACCOUNT.search(str(error)):
        return errors.TypingError(account[0])
    code, name = function.__code__, function.__qualname__
    if "." in name and argument_types and isinstance(argument_types[0], PartType):
        name = f"{argument_types[0].kind.cls.__name__}.{function.__name__}"
    place = getattr(error, "loc", None)
    line = place.line if place and place.filename == code.co_filename else code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
    where = f"{code.co_filename}, line {line}" + (f":\n    {source}" if source else "")
    return errors.TypingError(f"\x02{name} does not compile: {_cause(error)}\n  {where}\x03")


def refuse_bad_assignments(typed: Any) -> None:
    """numba would let an array field dangle, and cut a float down to fit an integer field."""
    for block in typed.blocks.values():
        for assignment in block.find_insts(ir.SetAttr):
            part, given = (typed.typemap[side.name] for side in (assignment.target, assignment.value))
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


def for_user(error: Exception) -> CompileError:
    account = _ACCOUNT.search(str(error))
    return CompileError(account[1] if account else f"compiling failed: {_cause(error)}", _FIX)


def _cause(error: Exception) -> str:
    lines = [line.strip() for line in _NOISE.sub("", str(error)).splitlines() if line.strip()]
    cause = " ".join(lines[:2] if lines and lines[0].endswith(":") else lines[:1])
    for pattern, plain in _CAUSES:
        cause = re.sub(pattern, plain, cause)
    return cause[:300]
