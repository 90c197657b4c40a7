"""A chain of steps from one broken edge, and the best place to close it."""

import math

import numpy as np

from heurx import Array, compiled, helper, state

from .patterns import MOST_FLIPS
from .step import Step


@compiled(unchecked=True)
class Chain:
    """After `search`, the move is `flips[:flip_count]`, or equally the cycle `cities[:city_count]`.

    That cycle runs along a dropped edge, then an added one, and so on back to the fixed city.
    """

    step: Step
    depth: int
    cities: Array
    flips: Array
    city_count: int = state(0)
    flip_count: int = state(0)

    @helper(unchecked=True, inline=False)
    def search(self, fixed: int, direction: int) -> float:
        """The delta of the best closing, after breaking the edge from `fixed` in that direction."""
        step, tour = self.step, self.step.tour
        free = tour.beside(fixed, direction)
        step.path.open(free, direction)
        step.removed.put(0, self._edge(fixed, free))
        self.cities[0], self.cities[1] = fixed, free
        gain, best_delta, removed, flipped = step.metric.distance(free, fixed), math.inf, 1, 0
        while removed < self.depth and best_delta >= -tour.tolerance():
            gain = step.search(fixed, free, gain, removed)
            if step.best_exchanges == 0:
                break
            removed, flipped = self._cut(removed), self._flip(flipped)
            free = step.best[2 * step.best_exchanges]
            delta = step.metric.distance(free, fixed) - gain
            if delta < best_delta:
                best_delta, self.city_count, self.flip_count = delta, 2 * removed, flipped
        return best_delta

    def make(self) -> None:
        for flip in range(self.flip_count):
            free, last = self.flips[flip, 0], self.flips[flip, 1]
            if free != last:
                self.step.tour.exchange(self.cities[0], free, last)

    def _cut(self, removed: int) -> int:
        step = self.step
        for exchange in range(step.best_exchanges):
            joined, end = step.best[2 * exchange + 1], step.best[2 * exchange + 2]
            step.path.cut(joined, end)
            step.removed.put(removed, self._edge(joined, end))
            self.cities[2 * removed], self.cities[2 * removed + 1] = joined, end
            removed += 1
        return removed

    def _flip(self, flipped: int) -> int:
        step = self.step
        free, count = step.best[0], step.flip_counts[step.best_pattern]
        for flip in range(count):
            last = step.best[step.flip_labels[step.best_pattern, flip]]
            step.path.flip_up_to(last)
            self.flips[flipped + flip, 0], self.flips[flipped + flip, 1] = free, last
            free = last
        return int(flipped + count)

    def _edge(self, city: int, neighbour: int) -> int:
        return city if self.step.tour.next(city) == neighbour else neighbour


def new_chain(step: Step, depth: int) -> Chain:
    most = depth + step.exchanges
    return Chain(step, depth, np.zeros(2 * most, np.int64), np.zeros((MOST_FLIPS * most, 2), np.int64))
