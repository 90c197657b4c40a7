"""Seeded random instances: `deliveries:1000`, `deliveries:500,windows=true,seed=3`."""

import numpy as np

from heurx import component, option

from ..data import MOST_PLACES, RoutingData, fleet_of
from ..distances import Distances

_SIDE, _CAPACITY, _SERVICE, _DAY = 1000, 100, 30, 5000


@component
class Deliveries:
    """Stops in a square of side 1,000 around one depot, with demands from 1 to 15 and a capacity of 100."""

    stops: int = option(200, "How many stops.", minimum=1, maximum=MOST_PLACES - 1)
    windows: bool = option(False, "Whether each has a time window.")
    seed: int = option(0, "Fixes the instance.", minimum=0)

    def generate(self, name: str) -> RoutingData:
        rng, places = np.random.default_rng(self.seed), self.stops + 1
        points = np.vstack([[_SIDE // 2] * 2, rng.integers(0, _SIDE, (self.stops, 2))]).astype(float)
        demand = rng.integers(1, 16, (places, 1)).astype(float)
        opens = np.append(0.0, rng.integers(0, _DAY - 2 * _SIDE, self.stops))
        closes = np.append(_DAY, np.maximum(opens[1:] + rng.integers(200, 900, self.stops), _SIDE))
        return RoutingData(
            name=name,
            ids=np.arange(places),
            distances=Distances(points, rounding="nearest"),
            depots=np.array([0]),
            fleet=fleet_of(self.stops, 0, np.array([_CAPACITY])),
            demand=demand,
            service=np.full(places, float(_SERVICE)) if self.windows else None,
            opens=opens if self.windows else None,
            closes=closes if self.windows else None,
        )


GENERATORS = {"deliveries": Deliveries()}
