"""Everything that can hold examples, as one kind of table."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table, parse_table, read_table, read_text
from heurx_mlp_training.data.arrays import table_of
from heurx_mlp_training.data.proben1 import is_proben1, parse_proben1

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


@attrs.frozen
class Examples:
    """A table, and what its source says of it: how many final columns are targets, the task, the split."""

    table: Table
    outputs: int | None = None
    is_classification: bool | None = None
    set_sizes: tuple[int, ...] | None = None


def read_examples(source: object, header: bool | None = None, sheet: str | None = None) -> Examples:
    """From a pair `(inputs, targets)`, or from whatever `read_rows` takes."""
    if not (isinstance(source, tuple) and len(source) == 2):
        return read_rows(source, header, sheet)
    inputs, targets = map(_half, source)
    lengths = [len(table.columns[0].lines) for table in (inputs, targets)]
    if lengths[0] != lengths[1]:
        problem = f"there are {lengths[0]:,} rows of inputs but {lengths[1]:,} targets"
        raise InputError(problem, "give one target for each row")
    outputs = [_named_apart(column, targets, inputs) for column in targets.columns]
    return Examples(attrs.evolve(inputs, columns=(*inputs.columns, *outputs)), len(outputs))


def read_rows(
    source: object, header: bool | None = None, sheet: str | None = None, expect: Collection[str] = ()
) -> Examples:
    """From a Proben1 file, a delimited file, a workbook, a data frame, a mapping of columns, or rows."""
    if isinstance(source, np.ndarray) and source.dtype.kind in "biuf":
        return Examples(table_of(source))
    if not isinstance(source, str | os.PathLike):
        return Examples(read_table(source, header=bool(header)))
    if Path(source).suffix.lower() in _WORKBOOKS:
        return Examples(read_table(source, header=header, expect=expect, sheet=sheet))
    if not is_proben1(text := read_text(source)):
        return Examples(parse_table(text, str(source), header=header, expect=expect))
    file = parse_proben1(text, str(source))
    return Examples(file.table, file.outputs, file.is_classification, file.set_sizes)


def _half(half: Any) -> Table:
    """A frame without its index, a mapping of columns, a matrix, or a vector as one column."""
    if hasattr(half, "columns"):
        table = read_table(half)
        return attrs.evolve(table, columns=table.columns[-len(half.columns) :])
    if isinstance(half, Mapping):
        return read_table(half)
    try:
        values = np.asarray(half)
    except ValueError:
        raise InputError("the rows of the data differ in length", "give each row as many values") from None
    if values.dtype.kind not in "biuf":
        values = np.asarray(half, dtype=object)
    return read_rows(values[:, None] if values.ndim == 1 else values).table


def _named_apart(column: Column, targets: Table, inputs: Table) -> Column:
    name = column.name if targets.has_header else "y" if len(targets.columns) == 1 else f"y{column.name}"
    while name in inputs.names:
        name = f"target {name}"
    return attrs.evolve(column, name=name)
