"""Subgradient ascent with momentum."""

import math
from collections.abc import Iterator

import numpy as np

from heurx import Array

from .relaxation import Relaxation

_MOMENTUM, _FRESH_SHARE = 0.9, 0.1


def ascend(relaxation: Relaxation, iterations: int, rounds: int, last_step: float) -> Iterator[Array]:
    """The best multipliers of each round. Steps shrink geometrically from 1, in each set's own scale."""
    multipliers = best = np.zeros((relaxation.sides, len(relaxation.scales)))
    drift = np.zeros_like(multipliers)
    floor = np.where(np.arange(len(relaxation.scales)) < len(relaxation.cities), -np.inf, 0.0)
    for steps in np.geomspace(1.0, last_step, rounds * iterations).reshape(rounds, -1):
        best_value = -math.inf
        for step in steps:
            value, slope = relaxation.one_tree(multipliers)
            if value > best_value:
                best_value, best = value, multipliers
            slope = slope.clip(-2, 2)
            drift += (1 - _MOMENTUM) * (slope - drift)
            direction = drift + _FRESH_SHARE * (slope - drift)
            multipliers = np.maximum(floor, multipliers + step * relaxation.scales * direction)
        yield best
