"""Which items are close to one another, and the edits that move many at once."""

import math

import numpy as np

from heurx import NO_ELEMENT, Array, Rng, compiled, helper

from .kernel import Kernel
from .solution import ListsSolution

# Above this many items, reading a table's columns takes too long, and closeness looks only one way.
_MOST_BOTH_WAYS = 3000


@compiled(unchecked=True)
class Surroundings:
    """An item's row of `nearest` is filled when first needed. Without links to go by, rows are empty."""

    solution: ListsSolution
    nearest: Array
    is_known: Array
    distances: Array
    stack: Array
    ordered: bool
    """Whether the order within a list matters."""

    def near(self, item: int, rank: int) -> int:
        if not self.is_known[item]:
            self._find_nearest(self.solution.kernel, item)
        return int(self.nearest[item, rank])

    def related(self, item: int, rank: int, rng: Rng) -> int:
        if self.nearest.shape[1] == 0:
            return rng.below(self.solution.kernel.items)
        return self.near(item, rank) if rank < self.nearest.shape[1] else NO_ELEMENT

    def any_list(self, rng: Rng) -> int:
        """One that is used, or an empty one of any kind."""
        vacancies = self.solution.vacancies
        drawn = rng.below(vacancies.used + len(vacancies.vacant))
        number = vacancies.an_empty_list(drawn - vacancies.used) if drawn >= vacancies.used else -1
        return number if number >= 0 else int(vacancies.ranked[drawn % max(1, vacancies.used)])

    def home(self, node: int) -> int:
        kernel = self.solution.kernel
        return int(kernel.homes[node]) if node < kernel.items else node - kernel.items

    @helper(inline=False, unchecked=True)
    def exchange_tails(self, first: int, second: int) -> None:
        """Two lists exchange all that follows these nodes. Edits at a list's end keep the walks short."""
        solution, taken, split = self.solution, 0, 0
        for node in (first, second):
            split = taken
            while solution.last(self.home(node)) != node:
                self.stack[taken] = solution.last(self.home(node))
                solution.take(self.stack[taken])
                taken += 1
        for place in range(taken - 1, -1, -1):
            number = self.home(first if place >= split else second)
            solution.put(self.stack[place], number, solution.last(number))

    @helper(inline=False, unchecked=True)
    def _find_nearest(self, kernel: Kernel, item: int) -> None:
        nearest, distances, found, limit = self.nearest, self.distances, 0, math.inf
        # A stride that is prime to the count breaks ties evenly, and meets close items early.
        other, stride = item, 1 if kernel.items % 7919 == 0 else 7919 % kernel.items
        for _ in range(kernel.items - 1):
            other += stride if other + stride < kernel.items else stride - kernel.items
            distance = kernel.distance(item, other)
            if kernel.items <= _MOST_BOTH_WAYS:
                distance = min(distance, kernel.distance(other, item))
            if distance < limit or found < len(distances):
                found = min(found + 1, len(distances))
                place = found - 1
                while place and distances[place - 1] > distance:
                    distances[place], nearest[item, place] = distances[place - 1], nearest[item, place - 1]
                    place -= 1
                distances[place], nearest[item, place] = distance, other
                limit = distances[found - 1]
        self.is_known[item] = True


def surroundings(solution: ListsSolution, neighbours: int, ordered: bool) -> Surroundings:
    items = solution.kernel.items
    width = max(0, min(neighbours, items - 1))
    nearest, stack = np.zeros((items, width), np.int32), np.zeros(items, np.int64)
    return Surroundings(solution, nearest, np.zeros(items, np.bool_), np.zeros(width), stack, ordered)
