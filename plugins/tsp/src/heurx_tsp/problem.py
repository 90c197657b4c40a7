"""The travelling salesman problem, as heurx sees it."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from heurx import (
    Array,
    Assessment,
    InputError,
    Instance,
    Permutation,
    Reference,
    Scene,
    Solution,
    checksum_of,
    component,
    option,
)
from heurx.files import PlaceOptions, write_atomically

from .bound.assignment import MOST_SOLVED, Prices, reduced
from .bound.held_karp import MOST_CITIES, held_karp_bound
from .candidates.lists import CandidateLists
from .candidates.options import Nearness
from .cities import Cities
from .constructions.greedy_edge import greedy_tour
from .constructions.nearest_neighbour import GrowingTour, growing_tour
from .curve import curve_order
from .ends import ends_of
from .reading import format_tour, known_optimum, load_cities, order_of_ids, read_tour
from .stop_table import stop_table
from .tours.fixed_edges import bonus_of, with_fixed_edges
from .tours.metrics import Metric, metric_of
from .tours.tour import Tour, new_tour
from .tours.two_level import two_level

BUILT_IN = "uniform:1000"
# From here on, numbering near cities alike keeps a search's work in the cache.
_FEWEST_RENUMBERED = 500
_FEWEST_IN_TWO_LEVELS = 50_000
_ROUNDING = 1e-10
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


@component
class Tsp(PlaceOptions):
    """The shortest tour through every city, closed or open.

    An instance is a TSPLIB file, a table of x and y or of latitude and longitude, an array of points or of
    distances, five-cities, or a generator such as uniform:1000 or clustered:5000,seed=3.
    """

    for_checks: ClassVar[str] = "uniform:20"

    open: bool | None = option(None, "Do not return to the first city; by default, only if `last` is given.")
    first: str | None = option(None, "The id or name of the city to start from.")
    last: str | None = option(None, "The id or name of the city to visit last.")
    bound: bool = option(
        False, "Without a known optimum, measure the gap from the Held-Karp bound, found after the run."
    )
    prices: Prices | None = option(
        None,
        "What is taken off asymmetric distances to guide a search: by default the assignment problem's "
        f"prices up to {MOST_SOLVED:,} cities, and beyond that the minima of columns and rows.",
    )
    structure: Literal["array", "two-level"] | None = option(
        None, f"How a tour is held; by default in two levels from {_FEWEST_IN_TWO_LEVELS:,} cities."
    )

    def load(self, source: Any) -> "TspInstance":
        instance = TspInstance(load_cities(BUILT_IN if source is None else source, self), self)
        if self.bound and len(instance.cities) > MOST_CITIES:
            problem = (
                f"the bound takes at most {MOST_CITIES:,} cities, and there are {len(instance.cities):,}"
            )
            raise InputError(problem, "leave out problem.bound")
        return instance


class TspInstance(Instance):
    """Rows and moves name cities by their index in `cities`, which need not be their row in the source.

    Searches see the distances of `priced`, which differ from those of `cities` by a constant for each tour.
    For an open tour, `cities` has a dummy that `ends.stops` lacks.
    """

    kind = "tsp"

    def __init__(self, given: Cities, options: Tsp | None = None) -> None:
        self.name, self._given, self._options = given.name, given, options or Tsp()
        stops, self._rows_given = given, np.arange(len(given))
        if given.points is not None and len(given) >= _FEWEST_RENUMBERED:
            self._rows_given = curve_order(given)
            stops = given.reordered(self._rows_given)
        self.ends = ends_of(stops, self._options.first, self._options.last, self._options.open)
        self.cities = cities = self.ends.closed_instance()
        self.encoding = Permutation(len(cities))
        optimum = None if self.ends.changes_lengths else known_optimum(given)
        self.reference = None if optimum is None else Reference(_plain(optimum), "optimum")
        reducing = self._options.prices != "off" and not given.symmetric
        self.priced, self._offset = reduced(cities, self._options.prices) if reducing else (cities, 0.0)
        penalties = [cities.no_road, bonus_of(self.priced) if len(cities.fixed_edges) else None]
        self.prohibitive = min(filter(None, penalties), default=math.inf) / 2
        self._lists = CandidateLists(self.priced, lambda: self.curve)

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled parts hold addresses, so another process gets the data and rebuilds the rest."""
        return type(self), (self._given, self._options)

    def candidates(self, count: int = 8, incoming: bool = False, nearness: Nearness = "quadrant") -> Array:
        """For each city a row of others to join it to, nearest first; `incoming` ranks by the way back."""
        return self._lists.get(count, incoming, nearness)

    @cached_property
    def metric(self) -> Metric:
        return metric_of(self.priced, self._offset)

    @cached_property
    def greedy_tour(self) -> Array:
        return greedy_tour(self)

    @cached_property
    def curve(self) -> Array:
        return (
            curve_order(self.cities).astype(np.int32) if self.cities is self._given else self.encoding.row()
        )

    def solution(self) -> Tour:
        n = len(self.cities)
        tour = new_tour(n, with_fixed_edges(self.metric, self.priced), self.cities.symmetric)
        structure = self._options.structure or ("two-level" if n >= _FEWEST_IN_TWO_LEVELS else "array")
        return two_level(tour) if structure == "two-level" else tour

    def greedy_scores(self, scene: Scene) -> GrowingTour:
        return growing_tour(scene)

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        cities, gaps = self.cities, self.cities.missing_roads(row)
        feasible = not len(gaps) and not len(cities.missing_fixed_edges(row))
        metrics = {"missing_roads": len(gaps), "legs_without_a_road": cities.ids[gaps].tolist()}
        return Assessment(_plain(cities.tour_length(row)), feasible, metrics if len(gaps) else {})

    def bound(self) -> Reference | None:
        return self._bound if self._options.bound else None

    @cached_property
    def _bound(self) -> Reference:
        bound = self._offset + held_karp_bound(self.priced, self.metric, self.candidates())
        bound -= _ROUNDING * (abs(bound) + abs(self._offset))
        return Reference(math.ceil(bound) if self.cities.whole_distances else bound, "bound")

    def checksum(self) -> str:
        cities, ends = self._given, [self.ends.in_words()] if self.ends.changes_lengths else []
        return checksum_of(cities.metric, cities.ids, cities.points, cities.matrix, cities.fixed_edges, *ends)

    def details(self) -> Mapping[str, Any]:
        cities, tour = self._given, self.ends.in_words()
        facts: dict[str, Any] = {"metric": cities.metric, "symmetric": bool(cities.symmetric)}
        facts |= {"size": len(cities)} if self.ends.open else {}
        facts |= {"tour": tour} if tour != "closed" else {}
        return facts | ({"read_as": cities.reading} if cities.reading else {})

    def export(self, row: Array) -> Any:
        return self.ends.stops.ids[self.ends.visits(row)].tolist()

    def label(self, index: int) -> str:
        stop = index - self.cities.has_dummy
        return str(self.ends.stops.ids[stop]) if stop >= 0 else "end"

    def parse(self, exported: Any) -> Array:
        return self.ends.row(order_of_ids(exported, self.ends.stops))

    def read_solution(self, path: Path) -> Array:
        return self.ends.row(self._rows_given.argsort().astype(np.int32)[read_tour(path, self._given)])

    def write_solution(self, row: Array, path: Path) -> None:
        visits = self._rows_given[self.ends.visits(row)]
        if separator := _SEPARATORS.get(path.suffix.lower()):
            write_atomically(path, stop_table(visits, self._given, self.ends.open, separator))
        else:
            write_atomically(path, format_tour(visits, self._given, self.cities.tour_length(row)))


def _plain(length: float) -> float:
    return int(length) if length.is_integer() and abs(length) < 2**53 else length
