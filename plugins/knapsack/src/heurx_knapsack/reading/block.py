"""One instance of a file, located but not yet converted: a file may hold a hundred."""

import attrs
import numpy as np

from heurx import Array, InputError
from heurx.files import Column

from ..items import Items, narrowed


@attrs.frozen
class Block:
    """`weights` holds the rows of all constraints, one after another, in one column or several."""

    profits: Column
    weights: list[Column]
    capacities: list[Column]
    optimum: Column | None = None
    name: str = ""
    labels: Column | None = None
    reading: str = ""

    def items(self, name: str, layout: str, capacities: tuple[float, ...] | None) -> Items:
        """The instance, with `capacities` in place of its own if they are given."""
        if not capacities and not self.capacities:
            raise InputError(
                f"{self.profits.source} gives no capacity", "give it with --set problem.capacity=50"
            )
        stated = self.optimum.numbers()[0] if self.optimum and not capacities else 0
        return Items(
            name=self.name or name,
            profits=narrowed(self.profits.numbers()),
            weights=_amounts(self.weights).reshape(-1, len(self.profits.cells)),
            capacities=narrowed(np.array(capacities)) if capacities else _amounts(self.capacities),
            labels=self.labels.cells if self.labels else None,
            layout=layout,
            reading=self.reading,
            stated_optimum=float(stated) or None,
        )


def _amounts(columns: list[Column]) -> Array:
    rows = [column.numbers() for column in columns]
    for column, values in zip(columns, rows, strict=True):
        if (values < 0).any():
            row = int((values < 0).argmax())
            raise column.error(row, f"{column.cells[row]} is negative", "give 0 or more")
    return narrowed(np.concatenate(rows))
