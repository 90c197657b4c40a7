"""Classes that come as a column each, with a 1 in the column of the row's class."""

import numpy as np
from numpy.typing import NDArray

from heurx.files import Column, Table
from heurx_mlp_training.data.arrays import NumberColumn
from heurx_mlp_training.data.categories import as_categories

_TRUTHS = {"true": "1", "false": "0"}


def class_column(targets: list[Column], table: Table) -> Column:
    """The classes are called by the columns' headings or, without a header, by their places from 0."""
    flags = np.column_stack([_flags(column) for column in targets])
    known = np.isfinite(flags).sum(axis=1) > 0
    wrong = known & ~(np.isin(flags, (0, 1)).all(axis=1) & (flags.sum(axis=1) == 1))
    first = targets[0]
    if wrong.any():
        raise first.error(
            int(wrong.argmax()),
            f"the {len(targets)} target columns are not one-hot: they need one 1, and otherwise 0",
            "give one column of labels, or set the option task to regression",
        )
    name, places = "class", flags.argmax(axis=1)
    while name in table.names:
        name = f"target {name}"
    if not table.has_header or isinstance(first, NumberColumn):
        values = np.where(known, places, np.nan)
        return NumberColumn(
            name=name, values=values, lines=first.lines, source=first.source, line_word=first.line_word
        )
    cells = [targets[place].name if is_known else "" for place, is_known in zip(places, known, strict=True)]
    return as_categories(Column(name, cells, first.lines, first.source, first.notation, first.line_word))


def _flags(column: Column) -> NDArray[np.float64]:
    """pandas writes its dummies as True and False."""
    if not column.is_numeric:
        column = column.with_cells([_TRUTHS.get(cell.lower(), cell) for cell in column.cells])
    return column.numbers(allow_missing=True)
