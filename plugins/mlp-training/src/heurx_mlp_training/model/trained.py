"""A trained model, which predicts rows as they stand in a user's table."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Table
from heurx_mlp_training.data.sources import read_rows
from heurx_mlp_training.model.coding import Coding
from heurx_mlp_training.model.inputs import Matrix
from heurx_mlp_training.model.network import Network, Weights
from heurx_mlp_training.model.targets import Classes, has_value


@attrs.frozen(eq=False)
class Model:
    """Rows are a path, a data frame, a mapping of columns, a matrix or a list of rows."""

    coding: Coding
    network: Network
    weights: Weights = attrs.field(repr=False)

    def predict(self, rows: object) -> NDArray[Any]:
        """The class of each row, or its quantities in the targets' own units."""
        outputs, target = self._outputs(rows), self.coding.target
        return target.decode(self.network.classes(outputs) if isinstance(target, Classes) else outputs)

    def probabilities(self, rows: object) -> Matrix:
        """A column for each of `labels`."""
        if not self.labels:
            raise InputError(
                "a regression model has no classes to give probabilities of", "ask for predictions"
            )
        return self.network.probabilities(self._outputs(rows))

    @property
    def labels(self) -> tuple[Any, ...]:
        return self.coding.target.labels if isinstance(self.coding.target, Classes) else ()

    @property
    def error_name(self) -> str:
        return "error_percent" if self.labels else "rmse"

    def error(self, rows: object) -> float | None:
        """The error on the rows that have their targets; None if none has."""
        table = self.read(rows)
        columns = self.coding.target_columns(table)
        if columns is None or not (known := np.all([has_value(c) for c in columns], axis=0)).any():
            return None
        return self.error_of(self._outputs(table)[known], self.coding.target.encode(columns)[known])

    def error_of(self, outputs: Matrix, targets: Matrix) -> float:
        """The percentage misclassified, or the root mean squared error in the targets' own units."""
        if isinstance(self.coding.target, Classes):
            return float(100 * self.network.misclassified(outputs, targets).mean())
        scales = self.coding.target.scales
        return float(np.sqrt(np.square((outputs - targets) * (scales / scales.max())).mean()) * scales.max())

    def read(self, rows: object, header: bool | None = None, sheet: str | None = None) -> Table:
        if isinstance(rows, Table):
            return rows
        return read_rows(rows, header, sheet, self.coding.columns if self.coding.has_header else ()).table

    def _outputs(self, rows: object) -> Matrix:
        return self.network.outputs(self.weights, self.coding.inputs_of(self.read(rows)))
