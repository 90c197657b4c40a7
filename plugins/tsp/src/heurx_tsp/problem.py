"""The travelling salesman problem, as heurx sees it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from heurx import (
    Array,
    Assessment,
    Budget,
    Instance,
    Permutation,
    Reference,
    Scene,
    Solution,
    checksum_of,
    component,
)
from heurx.files import write_atomically

from .candidates import candidate_lists
from .cities import Cities
from .constructions.greedy_edge import greedy_tour
from .constructions.nearest_neighbour import GrowingTour, growing_tour
from .defaults import defaults_for
from .reading import format_tour, known_optimum, load_cities, order_of_ids, read_tour
from .tours.fixed_edges import with_fixed_edges
from .tours.metrics import Metric, metric_of
from .tours.tour import Tour, new_tour

BUILT_IN = "uniform:1000"


@component
class Tsp:
    """The shortest closed tour through every city.

    An instance is a TSPLIB file, a table of x and y or of latitude and longitude, an array of points or of
    distances, or a generator such as uniform:1000 or clustered:5000,seed=3.
    """

    def load(self, source: Any) -> "TspInstance":
        return TspInstance(load_cities(BUILT_IN if source is None else source))


class TspInstance(Instance):
    def __init__(self, cities: Cities) -> None:
        self.cities, self.name, self.encoding = cities, cities.name, Permutation(len(cities))
        optimum = known_optimum(cities)
        self.reference = None if optimum is None else Reference(_plain(optimum), "optimum")
        self._candidates: dict[tuple[int, bool], Array] = {}

    def candidates(self, count: int = 8, incoming: bool = False) -> Array:
        """For each city a row of others to join it to, nearest first; `incoming` ranks by the way back."""
        key = count, incoming and not self.cities.symmetric
        if key not in self._candidates:
            lists = candidate_lists(self.cities, count, incoming=key[1])
            # A lone city is its own candidate, so that there is always a move to draw.
            self._candidates[key] = lists if lists.size else np.zeros((1, 1), np.int32)
        return self._candidates[key]

    @cached_property
    def metric(self) -> Metric:
        return metric_of(self.cities)

    @cached_property
    def greedy_tour(self) -> Array:
        return greedy_tour(self)

    def solution(self) -> Tour:
        return new_tour(len(self.cities), with_fixed_edges(self.metric, self.cities), self.cities.symmetric)

    def greedy_scores(self, scene: Scene) -> GrowingTour:
        return growing_tour(scene)

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        return Assessment(_plain(self.cities.tour_length(row)), not len(self.cities.missing_fixed_edges(row)))

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return defaults_for(self.cities, search, budget)

    def checksum(self) -> str:
        cities = self.cities
        return checksum_of(cities.metric, cities.ids, cities.points, cities.matrix, cities.fixed_edges)

    def details(self) -> Mapping[str, Any]:
        return {"metric": self.cities.metric, "symmetric": bool(self.cities.symmetric)}

    def export(self, row: Array) -> Any:
        return self.cities.ids[row].tolist()

    def parse(self, exported: Any) -> Array:
        return order_of_ids(exported, self.cities)

    def read_solution(self, path: Path) -> Array:
        return read_tour(path, self.cities)

    def write_solution(self, row: Array, path: Path) -> None:
        write_atomically(path, format_tour(row, self.cities))


def _plain(length: float) -> float:
    return int(length) if length.is_integer() and abs(length) < 2**53 else length
