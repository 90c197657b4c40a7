"""The compiler bridge: plain Python classes in, one cached machine-code loop out.

Only `backend` touches numba and LLVM, and numba is imported only when something must be compiled.
"""

from heurx.compiler.idioms import Array, copy_into, present, signed
from heurx.compiler.links import linked
from heurx.compiler.overhead import overhead
from heurx.compiler.parts import Volatile, compiled, python_parts, state
from heurx.compiler.routines import compile_ahead, helper, in_python, interpreted

__all__ = [
    "Array",
    "Volatile",
    "compile_ahead",
    "compiled",
    "copy_into",
    "helper",
    "in_python",
    "interpreted",
    "linked",
    "overhead",
    "present",
    "python_parts",
    "signed",
    "state",
]
