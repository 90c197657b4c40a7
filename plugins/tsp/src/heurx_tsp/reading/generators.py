"""Seeded random instances in the manner of the DIMACS challenge: `uniform:1000`, `clustered:5000,seed=3`."""

import math

import numpy as np

from heurx import component, option

from ..cities import Cities
from ..distances import Reals
from .limits import MAX_CITIES

SIDE = 1_000_000
CITIES_PER_CLUSTER = 100


@component
class Uniform:
    """Whole coordinates in a square of side one million."""

    cities: int = option(1000, "How many cities.", minimum=1, maximum=MAX_CITIES)
    seed: int = option(0, "Fixes the instance.", minimum=0)

    def generate(self, name: str) -> Cities:
        points = self.points(np.random.default_rng(self.seed))
        return Cities(name=name, ids=np.arange(1, self.cities + 1), metric="EUC_2D", points=points)

    def points(self, rng: np.random.Generator) -> Reals:
        return np.floor(rng.random((self.cities, 2)) * SIDE)


@component
class Clustered(Uniform):
    """Normally spread around uniform centres, with a deviation of side / sqrt(cities)."""

    clusters: int | None = option(None, "By default, one for each 100 cities.", minimum=1, maximum=MAX_CITIES)

    def points(self, rng: np.random.Generator) -> Reals:
        centres = Uniform(cities=self.clusters or max(1, self.cities // CITIES_PER_CLUSTER)).points(rng)
        spread = rng.normal(scale=SIDE / math.sqrt(self.cities), size=(self.cities, 2))
        points: Reals = np.rint(centres[rng.integers(len(centres), size=self.cities)] + spread)
        return points


GENERATORS = {"uniform": Uniform(), "clustered": Clustered()}


def five_cities() -> Cities:
    """Small enough to work by hand. The shortest tour has length 17."""
    matrix = np.array([[0, 2, 4, 5, 3], [2, 0, 3, 6, 4], [4, 3, 0, 5, 5], [5, 6, 5, 0, 4], [3, 4, 5, 4, 0]])
    return Cities(name="five-cities", ids=np.array(list("ABCDE")), metric="EXPLICIT", matrix=1.0 * matrix)
