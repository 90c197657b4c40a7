"""Cells as categories."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from heurx.files import Column
from heurx_mlp_training.data.arrays import NumberColumn

_LONGEST_CODE = 2


class _CategoryColumn(Column):
    @cached_property
    def is_numeric(self) -> bool:
        return False


def as_categories(column: Column) -> Column:
    """The same column, read as text even where it holds numbers."""
    cells = text_of(column).tolist()
    return _CategoryColumn(column.name, cells, column.lines, column.source, column.notation, column.line_word)


def text_of(column: Column) -> NDArray[np.object_]:
    """Each cell as its category is first spelt, or "" if missing. A dash is a category, as in `+` and `-`."""
    if isinstance(column, NumberColumn):
        return np.where(column.missing, "", [f"{value:.15g}" for value in column.values]).astype(object)
    first: dict[str, str] = {}
    spelling = {cell: first.setdefault(key_of(cell), cell) for cell in dict.fromkeys(column.cells)}
    cells = np.array([spelling[cell] for cell in column.cells], dtype=object)
    return np.where(column.missing & (cells != "-"), "", cells)


def places_in(categories: Sequence[str], column: Column) -> NDArray[np.intp]:
    """The index of each cell's category, or -1."""
    places, cells = {key_of(name): place for place, name in enumerate(categories)}, text_of(column)
    found = {cell: places.get(key_of(cell), -1) for cell in set(cells)}
    return np.array([found[cell] for cell in cells])


def key_of(text: str) -> str:
    """`Yes` and `yes` are one category, but in a short code, such as the genotype `Aa`, case matters."""
    text = unicodedata.normalize("NFKC", text)
    return text.casefold() if len(text) > _LONGEST_CODE else text
