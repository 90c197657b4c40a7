"""Rows for training, for validation and for the test."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import Column
from heurx_mlp_training.data.categories import text_of

Rows = NDArray[np.intp]
USUAL_SHARE = 0.2
FEWEST_TO_SPLIT = 20


class Split(NamedTuple):
    """The indices of each set's rows in the source, from 0 and in order."""

    training: Rows
    validation: Rows
    test: Rows


def originals(columns: list[Column], rows: Rows) -> Rows:
    """For each of `rows`, the place among them of the first that is the same in inputs and targets."""
    groups = np.zeros(len(rows), np.intp)
    for column in columns:
        values = column.numbers(allow_missing=True) if column.is_numeric else text_of(column)
        distinct, codes = np.unique(values[rows], return_inverse=True)
        # Free text is no input, so it makes no row different from its copy.
        if column.is_numeric or column is columns[-1] or 2 * len(distinct) <= len(rows):
            groups = np.unique(groups * len(distinct) + codes, return_inverse=True)[1]
        if groups.max() == len(rows) - 1:
            break
    first: Rows = np.unique(groups, return_index=True)[1][groups]
    return first


def consecutive(rows: Rows, sizes: tuple[int, ...]) -> Split:
    return Split(*map(np.sort, np.split(rows, np.cumsum(sizes[:2]))))


def stratified(rows: Rows, strata: Rows, validation: float | None, test: float | None, seed: int) -> Split:
    """A random split in which each stratum has its share of each set, and at least one training row."""
    usual = USUAL_SHARE if len(rows) >= FEWEST_TO_SPLIT else 0.0
    shares = [usual if share is None else share for share in (validation, test)]
    held_out = [max(round(share * len(rows)), share > 0) for share in shares]
    counts = np.bincount(strata)
    if (training := len(rows) - sum(held_out)) < len(counts):
        raise InputError(
            f"validation {shares[0]:g} and test {shares[1]:g} leave {max(training, 0)} of {len(rows):,} rows "
            f"to train on, where {len(counts)} or more are needed",
            "hold out smaller shares",
        )
    shuffled = np.random.default_rng(seed).permutation(len(rows))
    grouped = shuffled[np.argsort(strata[shuffled], kind="stable")]
    rank = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    # Each stratum is spread evenly along one line, which is then cut in three.
    place = np.where(rank == 0, 0, (rank + 0.5) / np.repeat(counts, counts))
    return consecutive(rows[grouped[np.argsort(place, kind="stable")]], (training, *held_out))
