"""The preprocessing of a model: from a table's columns to the network's inputs and targets."""

from collections.abc import Sequence

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table
from heurx_mlp_training.model.inputs import Input, Matrix
from heurx_mlp_training.model.targets import Target


@attrs.frozen
class Coding:
    """`columns` names all that the training table had, in order; `has_header` says whether it did itself."""

    columns: tuple[str, ...]
    has_header: bool
    inputs: tuple[Input, ...]
    target: Target

    @property
    def width(self) -> int:
        return sum(item.width for item in self.inputs)

    def inputs_of(self, table: Table) -> Matrix:
        columns = self._find(table, [item.name for item in self.inputs])
        if columns is None:
            lacking = next(item.name for item in self.inputs if not table.find(item.name))
            problem = f"{table.source} has no column {lacking!r}, which the model takes as an input"
            raise InputError(problem, "head the columns as they were headed in training")
        return np.hstack([item.encode(column) for item, column in zip(self.inputs, columns, strict=True)])

    def target_columns(self, table: Table) -> list[Column] | None:
        return self._find(table, self.target.names)

    def _find(self, table: Table, names: Sequence[str]) -> list[Column] | None:
        """By name where both tables have a header, and otherwise by place."""
        if self.has_header and table.has_header:
            found = [table.find(name) for name in names]
        else:
            by_place = dict(zip(self._layout(table), table.columns, strict=True))
            found = [by_place.get(name) for name in names]
        return None if None in found else [column for column in found if column]

    def _layout(self, table: Table) -> Sequence[str]:
        without_targets = [name for name in self.columns if name not in self.target.names]
        for layout in (self.columns, without_targets, [item.name for item in self.inputs]):
            if len(layout) == len(table.columns):
                return layout
        raise InputError(
            f"{table.source} has {len(table.columns)} columns, and training had {len(self.columns)}",
            f"give those columns in the same order, or the {len(without_targets)} that are not targets",
        )
