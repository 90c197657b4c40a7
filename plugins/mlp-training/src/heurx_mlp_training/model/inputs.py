"""How a column becomes inputs of the network. All of it is learnt from the training rows alone."""

from collections import Counter
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.files import Column
from heurx_mlp_training.data.categories import key_of, places_in, text_of
from heurx_mlp_training.data.splits import Rows

Matrix: TypeAlias = NDArray[np.float64]
MOST_CATEGORIES = 64
_FARTHEST = 1e6  # In standard deviations; keeps a wild value within single precision.


@attrs.frozen
class Number:
    """One input, `(value - centre) / scale`. A missing value stands at the centre, the training mean."""

    name: str
    centre: float
    scale: float

    @property
    def width(self) -> int:
        return 1

    def encode(self, column: Column) -> Matrix:
        with np.errstate(over="ignore"):
            scaled = (column.numbers(allow_missing=True) - self.centre) / self.scale
        return np.clip(np.nan_to_num(scaled), -_FARTHEST, _FARTHEST)[:, None]


@attrs.frozen
class Category:
    """An input for each of `values`: 1 where the cell holds it and 0 elsewhere, less its training share."""

    name: str
    values: tuple[str, ...]
    shares: tuple[float, ...]

    @property
    def width(self) -> int:
        return len(self.values)

    def encode(self, column: Column) -> Matrix:
        is_value = places_in(self.values, column)[:, None] == np.arange(self.width)
        return np.asarray(is_value - np.array(self.shares))


Input: TypeAlias = Number | Category


def fit_input(column: Column, training: Rows) -> Input | None:
    """None if the column cannot tell training rows apart, or is text that names them one by one."""
    if not column.is_numeric:
        return _fit_category(column.name, text_of(column)[training])
    values = column.numbers(allow_missing=True)[training]
    values = values[~np.isnan(values)]
    return fit_number(column.name, values) if len(values) and values.min() < values.max() else None


def fit_number(name: str, values: NDArray[np.float64]) -> Number:
    size = np.abs(values).max() or 1.0
    unit = values / size  # Squares of the values themselves could overflow.
    # Standardising a rare flag would make it huge, and let the network single out its few rows.
    is_flag = ((unit == unit.min()) | (unit == unit.max())).all()
    spread = min(np.ptp(unit), 1.0) if is_flag else unit.std()
    return Number(name, float(unit.mean() * size), float(spread * size) or 1.0)


def _fit_category(name: str, cells: NDArray[Any]) -> Category | None:
    counts = Counter(cells)
    common = sorted((value for value, count in counts.most_common(MOST_CATEGORIES) if count > 1), key=key_of)
    if len(counts) == 1 or not common or (len(counts) > 10 and 2 * len(counts) > len(cells)):
        return None
    return Category(name, tuple(common), tuple(counts[value] / len(cells) for value in common))
