"""A neighbourhood for another distribution's problem, written against the documented names of heurx_tsp."""

import math

import heurx
from heurx import Array
from heurx_tsp import FORWARD, Tour

Relocation = tuple[int, int]


@heurx.component
class Relocate:
    """Takes one city out of the tour, and puts it just before or just after a city that is near it."""

    candidates: int = heurx.option(5, "Near cities to try.", minimum=1, maximum=100, tune=(3, 12))

    def build(self, scene: heurx.Scene) -> heurx.Neighbourhood:
        return _Relocations(scene.solution, scene.instance.candidates(self.candidates))


@heurx.compiled
class _Relocations(heurx.Neighbourhood):
    """`(city, host)`: the city goes between the host and the one after it."""

    tour: Tour
    near: Array

    def sites(self) -> int:
        return self.tour.size()

    def moves_at(self, site: int) -> int:
        return 2 * int(self.near.shape[1])

    def move_at(self, site: int, index: int) -> Relocation:
        other = int(self.near[site, index // 2]) if self.near.shape[1] else site
        return site, self.tour.previous(other) if index % 2 else other

    def delta(self, move: Relocation) -> float:
        (city, host), tour = move, self.tour
        before, after, following = tour.previous(city), tour.next(city), tour.next(host)
        if city in (host, following):
            return math.inf
        saved = tour.distance(before, city) + tour.distance(city, after) - tour.distance(before, after)
        return (
            tour.distance(host, city)
            + tour.distance(city, following)
            - tour.distance(host, following)
            - saved
        )

    def apply(self, move: Relocation) -> None:
        city, host = move
        after = self.tour.next(city)
        self.tour.reverse(city, host)
        self.tour.reverse(host, after)

    def touched(self, move: Relocation, out: Array) -> int:
        (city, host), tour = move, self.tour
        out[0], out[1], out[2], out[3], out[4] = (
            city,
            host,
            tour.previous(city),
            tour.next(city),
            tour.next(host),
        )
        return 5

    def added(self, move: Relocation, out: Array) -> int:
        (city, host), tour = move, self.tour
        out[0], out[1] = tour.edge(host, city, FORWARD), tour.edge(city, tour.next(host), FORWARD)
        out[2] = tour.edge(tour.previous(city), tour.next(city), FORWARD)
        return 3

    def dropped(self, move: Relocation, out: Array) -> int:
        (city, host), tour = move, self.tour
        out[0], out[1] = (
            tour.edge(tour.previous(city), city, FORWARD),
            tour.edge(city, tour.next(city), FORWARD),
        )
        out[2] = tour.edge(host, tour.next(host), FORWARD)
        return 3
