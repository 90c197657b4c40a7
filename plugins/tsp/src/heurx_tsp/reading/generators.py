"""Seeded random instances in the manner of the DIMACS challenge: `uniform:1000`, `clustered:5000,seed=3`."""

import math
import re

import numpy as np

from heurx.errors import InputError

from ..cities import Cities
from ..distances import Reals
from .limits import check_size

SIDE = 1_000_000
CITIES_PER_CLUSTER = 100


def uniform(n: int, rng: np.random.Generator) -> Reals:
    """Whole coordinates in a square of side one million."""
    return np.floor(rng.random((n, 2)) * SIDE)


def clustered(n: int, rng: np.random.Generator) -> Reals:
    """Normally spread around uniform centres, with a deviation of side / sqrt(n)."""
    centres = uniform(max(1, n // CITIES_PER_CLUSTER), rng)
    spread = rng.normal(scale=SIDE / math.sqrt(n), size=(n, 2))
    points: Reals = np.rint(centres[rng.integers(len(centres), size=n)] + spread)
    return points


GENERATORS = {"uniform": uniform, "clustered": clustered}


def names_generator(source: str) -> bool:
    return source.partition(":")[0].lower() in GENERATORS


def generate(spelling: str) -> Cities:
    match = re.fullmatch(r"(\w+):(\d{1,18})(?:,seed=(\d{1,18}))?", spelling.lower().replace(" ", ""))
    if not match:
        fix = "write it like uniform:1000 or clustered:5000,seed=3"
        raise InputError(
            f"the instance {spelling!r} does not give a number of cities and an optional seed", fix
        )
    n = int(match[2])
    check_size(n, spelling)
    points = GENERATORS[match[1]](n, np.random.default_rng(int(match[3] or 0)))
    return Cities(name=match[0], ids=np.arange(1, n + 1), metric="EUC_2D", points=points)
