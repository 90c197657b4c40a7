"""Results as one entry per run, whatever shape they came in."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Column, Table
from heurx_stats.methods.labels import Indices, Labels
from heurx_stats.methods.ranks import Floats


@attrs.frozen(eq=False, kw_only=True)
class Runs:
    """`rows` gives each run's row in `table`. A run without a usable result has the objective NaN."""

    table: Table
    rows: Indices
    instances: Labels
    algorithms: Labels
    objectives: Floats

    def take(self, kept: NDArray[np.bool_]) -> "Runs":
        return attrs.evolve(
            self,
            rows=self.rows[kept],
            instances=self.instances.take(kept),
            algorithms=self.algorithms.take(kept),
            objectives=self.objectives[kept],
        )

    def numbers(self, column: Column) -> Floats:
        """Each run's value in another column; NaN where it is missing."""
        return column.numbers(allow_missing=True)[self.rows]

    def labels(self, column: Column) -> Labels:
        return Labels.of(column.cells).take(self.rows)

    def describe(self, run: int) -> str:
        return f"{self.algorithms[run]} on {self.instances[run]}"

    def place(self, run: int) -> str:
        return self.table.columns[0].place(int(self.rows[run]))

    def error(self, run: int, problem: str, fix: str) -> InputError:
        return InputError(f"{self.place(run)}: {problem}", fix)


def find(table: Table, given: str, usual: Sequence[str]) -> Column | None:
    """The column that the user named, or else one with a usual name."""
    return table.column(given) if given else table.find(*usual)
