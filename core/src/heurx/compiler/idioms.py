"""Small things that compiled code needs a word for."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

from heurx.compiler.routines import helper

T = TypeVar("T")
Array: TypeAlias = npt.NDArray[Any]


def present(value: T | None) -> T:
    """A value that is known not to be None, with that knowledge in its compiled type."""
    assert value is not None
    return value


@helper
def signed(value: Any) -> int:
    """An unsigned number as an ordinary integer. Compiled code can make a float of the two, if they mix."""
    return int(np.int64(value))


@helper
def copy_into(target: Array, source: Array) -> None:
    """`target[:] = source` for vectors; the slice takes seconds longer to compile."""
    for index in range(len(source)):
        target[index] = source[index]
