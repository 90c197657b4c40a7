"""Tours that grow from one end."""

from heurx import Array, Rng, Scene, compiled, component, state

from ..presets import has_no_time_for_candidates
from ..tours.tour import Tour
from .unvisited import Unvisited, unvisited


@component
class NearestNeighbour:
    """From a random city, always goes on to the nearest that has not been visited."""

    def build(self, scene: Scene) -> "GrowingTour":
        return growing_tour(scene)


@compiled
class GrowingTour:
    """Also the problem's greedy scores: the distances to the last city's unvisited candidates."""

    tour: Tour
    unvisited: Unvisited
    near: Array
    length: int = state(0)

    def construct(self, row: Array, rng: Rng) -> None:
        self.begin(row, rng)
        while self.length < len(row):
            self.add(row, self.unvisited.nearest(row[self.length - 1]))
        self.tour.repair(row, rng)

    def begin(self, row: Array, rng: Rng) -> None:
        self.unvisited.reset()
        self.length = 0
        self.add(row, rng.below(len(row)))

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        if self.length == len(row):
            self.tour.metric.repair(row)
            return 0
        last, count = row[self.length - 1], 0
        for city in self.near[last]:
            if self.unvisited.waiting[city]:
                elements[count] = city
                count += 1
        if count == 0:
            elements[0], count = self.unvisited.nearest(last), 1
        for index in range(count):
            scores[index] = self.tour.distance(last, elements[index])
        return count

    def add(self, row: Array, element: int) -> None:
        self.unvisited.remove(element)
        row[self.length] = element
        self.length += 1


def growing_tour(scene: Scene) -> GrowingTour:
    cities = scene.instance.cities
    nearness = "curve" if has_no_time_for_candidates(cities, scene.budget) else "quadrant"
    near = scene.instance.candidates(nearness=nearness)
    return GrowingTour(scene.solution, unvisited(cities), near)
