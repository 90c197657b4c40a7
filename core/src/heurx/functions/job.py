"""What one call computes. Worker processes import this, so it imports little."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from heurx.errors import InputError
from heurx.functions.calls import Function, exact_number_from, name_of


class Outcome(NamedTuple):
    """The objective and then each violation, as the functions gave them. A failed call has NaN for all."""

    numbers: tuple[float, ...]
    error: str | None = None


class Job(NamedTuple):
    """`functions` are the cost and then the violations."""

    functions: tuple[Function, ...]
    args: tuple[Any, ...]
    catch: tuple[type[BaseException], ...]
    vectorized: bool

    def outcomes(self, arguments: Sequence[Sequence[Any]], count: int) -> list[Outcome]:
        """Each function has its own copy of the argument, which is `count` solutions if vectorized."""
        try:
            returned = [f(x, *self.args) for f, x in zip(self.functions, arguments, strict=True)]
        except self.catch as error:
            return [Outcome((np.nan,) * len(self.functions), f"{type(error).__name__}: {error}")] * count
        if not self.vectorized:
            return [Outcome(tuple(map(exact_number_from, self.functions, returned)))]
        columns = (numbers_from(f, column, count) for f, column in zip(self.functions, returned, strict=True))
        return list(map(Outcome, zip(*columns, strict=True)))


def numbers_from(function: Function, returned: Any, count: int) -> Iterator[float]:
    if isinstance(returned, np.ndarray) and returned.shape == (count,) and returned.dtype.kind in "fiu":
        return iter(list[float](returned.tolist()))
    if np.iterable(returned) and len(items := list(returned)) == count:
        return (exact_number_from(function, item) for item in items)
    raise InputError(
        f"{name_of(function)} returned {returned!r:.80} for {count} row{'s' * (count != 1)}",
        "with vectorized=True, return one number for each row, as (x**2).sum(axis=1) does",
    )
