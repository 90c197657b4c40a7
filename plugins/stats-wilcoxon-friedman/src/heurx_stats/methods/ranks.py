"""Ranks in which values that differ only by rounding are tied."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heurx.errors import InputError
from heurx_stats.choices import TOLERANCE

Floats = NDArray[np.float64]


def finite(values: ArrayLike, name: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        raise InputError(f"{name} hold {array[~np.isfinite(array)][0]}", "give finite numbers only")
    return array


def rounding_slack(values: Floats, slack: ArrayLike | None) -> Floats:
    """How far each value may be off: `slack` if that is given, and otherwise its share of the tolerance."""
    given = TOLERANCE * np.abs(values) if slack is None else np.asarray(slack, dtype=np.float64)
    return np.broadcast_to(given, values.shape)


def average_ranks(values: Floats, slack: Floats) -> Floats:
    """Ranks from 1 along the last axis. Neighbours within the slack of either share their mean rank."""
    order = np.argsort(values, axis=-1, kind="stable")
    ordered, room = np.take_along_axis(values, order, -1), np.take_along_axis(slack, order, -1)
    starts_tie = np.ones(values.shape, dtype=np.bool_)
    starts_tie[..., 1:] = np.diff(ordered) > np.maximum(room[..., 1:], room[..., :-1])
    starts = np.flatnonzero(starts_tie)
    sizes = np.diff(starts, append=values.size)
    shared = np.repeat(starts % max(values.shape[-1], 1) + (sizes + 1) / 2, sizes)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, shared.reshape(values.shape), -1)
    return ranks
