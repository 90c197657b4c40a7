"""What the network predicts: one of some classes, or quantities."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.files import Column
from heurx_mlp_training.data.categories import places_in, text_of
from heurx_mlp_training.model.inputs import Matrix, Number


@attrs.frozen
class Classes:
    """An output for each label. Two labels share one output, which is high for the second."""

    name: str
    labels: tuple[str, ...] | tuple[int | float, ...]

    @property
    def names(self) -> list[str]:
        return [self.name]

    @property
    def width(self) -> int:
        return len(self.labels) if len(self.labels) > 2 else 1

    def encode(self, columns: Sequence[Column]) -> Matrix:
        """A row whose label is missing or unknown holds NaN."""
        found = self._places(columns[0])[:, None]
        return np.where(found < 0, np.nan, found == np.arange(len(self.labels))[-self.width :])

    def decode(self, indices: NDArray[Any]) -> NDArray[Any]:
        return np.take(self.labels, indices)

    def _places(self, column: Column) -> NDArray[np.intp]:
        if isinstance(self.labels[0], str):
            return places_in(list(map(str, self.labels)), column)
        places = {label: place for place, label in enumerate(self.labels)}
        return np.array([places.get(cell, -1) for cell in labels_of(column).tolist()])


@attrs.frozen
class Quantities:
    """An output for each target column, standardised so that each weighs the same in the loss."""

    columns: tuple[Number, ...]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def scales(self) -> NDArray[np.float64]:
        return np.array([column.scale for column in self.columns])

    def encode(self, columns: Sequence[Column]) -> Matrix:
        """A missing value is NaN."""
        values = np.column_stack([column.numbers(allow_missing=True) for column in columns])
        return (values - [column.centre for column in self.columns]) / self.scales

    def decode(self, outputs: Matrix) -> NDArray[Any]:
        values = outputs * self.scales + [column.centre for column in self.columns]
        return values[:, 0] if self.width == 1 else values


Target: TypeAlias = Classes | Quantities


def labels_of(column: Column) -> NDArray[Any]:
    """Numbers where the column has them, so that `1` and `1.0` are one class."""
    return column.numbers(allow_missing=True) if column.is_numeric else text_of(column)


def has_value(column: Column) -> NDArray[np.bool_]:
    return ~column.missing if column.is_numeric else np.not_equal(text_of(column), "")
