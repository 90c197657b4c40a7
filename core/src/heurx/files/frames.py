"""Cells from data frames and other tables in memory."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files.grid import Grid, check_size
from heurx.files.headings import stacked


def split_data(data: Any, source: str) -> Grid:
    """The cells of a frame, a mapping of columns, records or rows."""
    data = data.to_pydict() if hasattr(data, "to_pydict") else data
    if hasattr(data, "reset_index") and hasattr(data, "columns"):
        names, columns = list(data.columns), [column.tolist() for _, column in data.items()]
        if any(data.index.names) or data.index.dtype.kind not in "iu":
            levels = range(data.index.nlevels)
            names = [*("index" if name is None else name for name in data.index.names), *names]
            columns = [*(data.index.get_level_values(level).tolist() for level in levels), *columns]
    elif hasattr(data, "columns"):
        names, columns = list(data.columns), [list(data[name]) for name in data.columns]
    elif isinstance(data, Mapping) and data and all(isinstance(inner, Mapping) for inner in data.values()):
        keys = list(dict.fromkeys(key for inner in data.values() for key in inner))
        keys = list(data) if set(keys) == set(data) else keys
        names, columns = list(data), [[inner.get(key) for key in keys] for inner in data.values()]
        if keys == names or keys != list(range(len(keys))):
            names, columns = ["", *names], [keys, *columns]
    elif isinstance(data, Mapping):
        names, columns = list(data), [list(column) for column in data.values()]
    else:
        rows = list(data)
        if rows and isinstance(rows[0], str | bytes):
            raise TypeError(data)
        if not rows or not isinstance(rows[0], Mapping):
            return grid_of(source, rows, first_line=1)
        names = list(dict.fromkeys(name for row in rows for name in row))
        columns = [[row.get(name) for row in rows] for name in names]
    if len(lengths := set(map(len, columns))) > 1:
        raise InputError(f"the columns of {source} have the lengths {sorted(lengths)}", "make them equal")
    grid = grid_of(source, [list(map(_heading, names)), *zip(*columns, strict=True)], first_line=0)
    return attrs.evolve(grid, named=True)


def matrix_in_frame(data: Any) -> tuple[list[str], NDArray[np.float64]] | None:
    """The labels and numbers of a frame whose index is its columns, without a costly detour through text."""
    if not (hasattr(data, "reset_index") and hasattr(data, "columns")):
        return None
    rows, columns = list(map(_text, data.index)), {_text(name): p for p, name in enumerate(data.columns)}
    same = len(rows) == len(data.columns) == len(columns) and columns.keys() == set(rows)
    if not rows or not same or any(dtype.kind not in "iuf" for dtype in data.dtypes):
        return None
    return rows, np.ascontiguousarray(
        data.to_numpy(float, na_value=np.nan)[:, [columns[row] for row in rows]]
    )


def _heading(name: object) -> str:
    """A frame holds a heading of several rows as a tuple."""
    return stacked(map(_text, name)) if isinstance(name, tuple) else _text(name)


def grid_of(source: str, rows: Iterable[Iterable[object]], first_line: int) -> Grid:
    kept, lines, cells = [], [], 0
    for line, row in enumerate(rows, first_line):
        texts = list(map(_text, row))
        check_size(source, cells := cells + len(texts))
        if "".join(texts).strip():
            kept.append(texts)
            lines.append(line)
    return Grid(source, kept, lines)


def _text(value: object) -> str:
    # Workbooks hold every number as a float, but an id or a class of 3 must not become "3.0".
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)
