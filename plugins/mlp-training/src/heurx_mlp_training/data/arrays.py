"""Tables over numeric arrays, whose values never pass through text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Column, Table


@attrs.frozen(eq=False, slots=False, kw_only=True)
class NumberColumn(Column):
    """A column that holds numbers already. NaN marks a missing one."""

    values: NDArray[np.float64] = attrs.field(repr=False)
    cells: Sequence[str] = attrs.field(default=(), init=False)
    notation: Any = attrs.field(default=None, init=False)

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)

    @cached_property
    def is_numeric(self) -> bool:
        return True

    def numbers(self, *, allow_missing: bool = False) -> NDArray[np.float64]:
        bad = np.isinf(self.values) if allow_missing else ~np.isfinite(self.values)
        if bad.any():
            row = int(bad.argmax())
            raise self.error(
                row, f"{self.values[row]} is not a finite number", "replace it, or remove the row"
            )
        return self.values


def table_of(values: NDArray[Any], source: str = "the data", lines: Sequence[int] | None = None) -> Table:
    """A table without a header over a matrix. `lines` places its rows in a file."""
    if values.ndim != 2 or not values.size:
        raise InputError(
            f"{source} has the shape {values.shape}", "give a matrix with a row for each example"
        )
    word, places = ("line", lines) if lines else ("row", range(1, len(values) + 1))
    columns = (
        NumberColumn(name=str(place), values=column, lines=places, source=source, line_word=word)
        for place, column in enumerate(np.array(values.T, np.float64, order="C"), 1)
    )
    return Table(source, tuple(columns), has_header=False)
