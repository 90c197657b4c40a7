"""Which columns are targets, which are inputs, and which only number the rows."""

import re

import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table, fold
from heurx_mlp_training.data.sources import Examples

_TARGET_NAMES = ("target", "label", "class", "alvo", "rotulo", "classe")
_SURE_IDS = {"id", "rowid", "unnamed0"}
_ID_NAMES = {"row", "index", "idx", "indice", "linha", "identificador"}
_ID_AFFIX = re.compile(r"(?i:^id[ _.-]|[ _.-]id$)|[a-z]I[dD]$")
_FEWEST_TO_TELL = 10


def column_named(table: Table, name: str) -> Column:
    """By its header, or by its place from 1."""
    if (
        not table.find(name)
        and name.isdecimal()
        and name[:9] == name
        and 1 <= int(name) <= len(table.columns)
    ):
        return table.columns[int(name) - 1]
    return table.column(name)


def target_columns(examples: Examples, names: tuple[str, ...] | None) -> list[Column]:
    """Those named; else those that the source marks; else one headed `target` or the like; else the last."""
    table = examples.table
    if names:
        return list(dict.fromkeys(column_named(table, name) for name in names))
    if examples.outputs:
        return list(table.columns[-examples.outputs :])
    last = next(
        (column for column in table.columns[::-1] if fold(column.name) not in _SURE_IDS), table.columns[-1]
    )
    return [table.find(*_TARGET_NAMES) or last]


def input_columns(
    examples: Examples, targets: list[Column], names: tuple[str, ...] | None, ignore: tuple[str, ...]
) -> tuple[list[Column], list[Column]]:
    """The inputs, and the columns that were left out as row ids."""
    table = examples.table
    excluded = {*targets, *(column_named(table, name) for name in ignore)}
    if names:
        chosen = list(dict.fromkeys(column_named(table, name) for name in names))
        if clash := next((column for column in chosen if column in excluded), None):
            raise InputError(f"the input {clash.name!r} is also a target or ignored", "give it one role")
        return chosen, []
    others = [column for column in table.columns if column not in excluded]
    # Where the source itself tells inputs from targets, or there is one input, a count is a real input.
    go_by_values = examples.outputs is None and len(others) > 1
    ids = [
        column
        for column in others
        if _is_named_as_id(column) or (go_by_values and _counts_rows(column, column is table.columns[0]))
    ]
    return [column for column in others if column not in ids], ids


def _is_named_as_id(column: Column) -> bool:
    """`id` always is one; `store_id` only if it tells most rows apart."""
    if fold(column.name) in _SURE_IDS:
        return True
    if not (fold(column.name) in _ID_NAMES or _ID_AFFIX.search(column.name)) or not column.is_numeric:
        return False
    values = column.numbers(allow_missing=True)
    return not (values % 1 > 0).any() and 2 * len(np.unique(values)) > len(values)


def _counts_rows(column: Column, is_first: bool) -> bool:
    """Distinct whole numbers that are evenly spaced in some order, or that lead the table in order."""
    if not column.is_numeric:
        return False
    values = column.numbers(allow_missing=True)
    values = values[~np.isnan(values)]
    if len(values) < _FEWEST_TO_TELL or (values % 1).any() or np.abs(values).max() > 2**53:
        return False
    steps, gaps = np.diff(values), np.diff(np.sort(values))
    is_dense = np.median(gaps) == 1
    is_in_order = (steps > 0).all() or (steps < 0).all()
    return bool(gaps.min() > 0 and (gaps.min() == gaps.max() or is_dense or (is_first and is_in_order)))
