"""Proben1 files (L. Prechelt, TR 21/94): seven `key=value` lines, then inputs and outputs, row by row."""

import math
import re

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Table
from heurx_mlp_training.data.arrays import table_of

_SETS = ("training_examples", "validation_examples", "test_examples")
_KEYS = ("bool_in", "real_in", "bool_out", "real_out", *_SETS)
_SETTING = re.compile(rf"^[ \t]*({'|'.join(_KEYS)})[ \t]*=(.*)$", re.IGNORECASE | re.MULTILINE)
_HEAD = 2000


@attrs.frozen
class Proben1:
    """The rows of a file, with one-hot classes turned into one column of class numbers from 0."""

    table: Table
    outputs: int
    is_classification: bool
    set_sizes: tuple[int, ...]


def is_proben1(text: str) -> bool:
    return _SETTING.search(text[:_HEAD]) is not None


def parse_proben1(text: str, source: str) -> Proben1:
    header, start = _header(text, source)
    inputs, outputs = header["bool_in"] + header["real_in"], header["bool_out"] + header["real_out"]
    sizes = tuple(header[key] for key in _SETS)
    if not (inputs and outputs and sizes[0]):
        raise InputError(f"{source} declares no inputs, outputs or training examples", "correct its header")
    rows = {number: line for number, line in enumerate(text.split("\n")[start:], start + 1) if line.strip()}
    if len(rows) != sum(sizes):
        raise InputError(
            f"{source} declares {sum(sizes):,} examples but has {len(rows):,} rows",
            "correct the header, or get the whole file",
        )
    values = np.array([_row(line, inputs + outputs, f"{source}, line {n}") for n, line in rows.items()])
    is_classification = not header["real_out"] and _is_one_hot(values[:, inputs:])
    if is_classification and outputs > 1:
        values, outputs = np.column_stack([values[:, :inputs], values[:, inputs:].argmax(axis=1)]), 1
    return Proben1(table_of(values, source, list(rows)), outputs, is_classification, sizes)


def _header(text: str, source: str) -> tuple[dict[str, int], int]:
    """The seven counts, and the number of their last line."""
    header, line = {}, 0
    for setting in _SETTING.finditer(text[:_HEAD]):
        key, value, line = setting[1].lower(), setting[2].strip(), text.count("\n", 0, setting.end()) + 1
        if not value.isdecimal() or key in header:
            raise InputError(f"{source}, line {line}: cannot use {key}={value}", "give it once, as a count")
        header[key] = int(value)
    if lacking := [key for key in _KEYS if key not in header]:
        raise InputError(f"{source} lacks the Proben1 header line {lacking[0]}", f"add {lacking[0]}=COUNT")
    return header, line


def _row(line: str, width: int, place: str) -> NDArray[np.float64]:
    cells = line.split()
    if len(cells) != width:
        raise InputError(
            f"{place}: there are {len(cells)} values where the header declares {width:,}",
            "give each row its inputs, then its outputs, separated by spaces",
        )
    return np.array([_number(cell, place) for cell in cells])


def _number(cell: str, place: str) -> float:
    try:
        if math.isfinite(value := float(cell)):
            return value
    except ValueError:
        pass
    raise InputError(f"{place}: {cell[:60]!r} is not a number", "write a plain number, such as 0.25")


def _is_one_hot(outputs: NDArray[np.float64]) -> bool:
    are_bits = np.isin(outputs, (0, 1)).all()
    return bool(are_bits and (outputs.shape[1] == 1 or (outputs.sum(axis=1) == 1).all()))
