"""Joins the smallest subtour to another, by the cheapest exchange of two edges."""

import math
import sys

from heurx import Array, compiled, helper, state

from ..tours.metrics import Metric
from .child import NO_PORT, Child
from .subtours import Subtours

# Subtours mostly meet near the cuts, so a long segment is searched only this far from its ends.
_REACH = 30
_LARGEST = sys.float_info.max


@compiled(unchecked=True)
class Patcher:
    """The best patch so far joins the ports `inner` and `outer`, and their mates, at `cost`."""

    child: Child
    subtours: Subtours
    metric: Metric
    candidates: Array
    lengths: Array
    cost: float = state(0.0)
    inner: int = state(NO_PORT)
    outer: int = state(NO_PORT)
    priced: int = state(0)

    @helper(unchecked=True, inline=False)
    def patch(self, limit: float) -> float:
        """Make a patch and return its cost; infinity if none is found within the limit."""
        child = self.child
        self.cost, self.inner = min(limit, _LARGEST), NO_PORT
        self.subtours.mark_smallest(True)
        for segment in range(child.segments):
            if self.subtours.in_smallest(segment):
                self._search(segment)
        self.subtours.mark_smallest(False)
        if self.inner == NO_PORT:
            return math.inf
        child.cut(self.inner)
        child.cut(self.outer)
        child.join(child.mate_of(self.inner), child.mate_of(self.outer))
        child.join(self.inner, self.outer)
        return self.cost

    def _search(self, segment: int) -> None:
        start, end = self.child.span(segment)
        position = start
        while position < end:
            self._search_at(2 * self.child.wrapped(position))
            position += 1
            if position == start + _REACH:
                position = max(position, end - _REACH)

    @helper(unchecked=True, inline=True)
    def _search_at(self, port: int) -> None:
        """Try to join a city of the subtour to each of its candidates outside."""
        child, metric, city = self.child, self.metric, self.child.city_at(port)
        behind, ahead = child.neighbour(port), child.neighbour(port + 1)
        to_ahead = metric.distance(city, ahead)
        to_behind = -math.inf if child.directed else metric.distance(city, behind)
        for rank in range(self.candidates.shape[1]):
            other, half = self.candidates[city, rank], self.lengths[city, rank] - max(to_ahead, to_behind)
            # A better patch has a half that beats half the best cost, and is found from that half's city.
            if half > (self.cost if child.directed else 0.5 * self.cost):
                break
            if self.subtours.holds(other):
                continue
            for side in range(1 if child.directed else 2):
                outer = 2 * child.position_of(other) + side
                beyond = child.neighbour(outer)
                shared = metric.distance(city, other) - metric.distance(beyond, other)
                self._consider(port + 1, outer, shared + metric.distance(beyond, ahead) - to_ahead)
                self._consider(port, outer, shared + metric.distance(beyond, behind) - to_behind)

    def _consider(self, inner: int, outer: int, cost: float) -> None:
        self.priced += 1
        if cost <= self.cost:
            self.cost, self.inner, self.outer = cost, inner, outer
