"""Tries a cycle on the child, and makes one tour of the subtours that result."""

import math

from heurx import Array, Rng, compiled, helper, state

from ..tours.metrics import Metric
from .child import NO_PORT, Child
from .cycles import Cycles
from .patcher import Patcher
from .subtours import Subtours

_NO_CYCLE = -1
# Cycles are listed in the order of the tour, so those that bear on one are mostly near it in the list.
_NEARBY_CYCLES = 256


@compiled(unchecked=True)
class Trial:
    """`laid_in` has, for each cycle, the number of the last trial that used it."""

    child: Child
    cycles: Cycles
    subtours: Subtours
    patcher: Patcher
    metric: Metric
    block_share: float
    block_size: int
    ports: Array
    laid_in: Array
    number: int = state(0)

    @helper(unchecked=True, inline=False)
    def make(self, cycle: int, limit: float, rng: Rng) -> float:
        """The delta, with the child left in its trial; infinity if there is no tour within the limit.

        Two parents can differ in ways that no single cycle carries over, so some trials take a block: they
        join a subtour to the rest by another cycle, before they resort to patches.
        """
        self.child.drop_trial()
        self.number += 1
        delta = self._lay(cycle)
        more = self.block_size - 1 if rng.unit() < self.block_share else 0
        while delta < math.inf and self.subtours.count() > 1:
            bridge = self._bridge(cycle, rng) if more > 0 else _NO_CYCLE
            more -= 1
            if bridge != _NO_CYCLE:
                delta += self._lay(bridge)
            else:
                # Patches so rarely shorten a tour that a trial over the limit is given up.
                delta += self.patcher.patch(limit - delta) if delta <= limit else math.inf
        return delta

    @helper(unchecked=True, inline=False)
    def _lay(self, cycle: int) -> float:
        """Swap the cycle's edges of the first parent, if the child still has them, for the second's."""
        child, cities, ports = self.child, self.cycles.cities, self.ports
        start, end = self.cycles.span(cycle)
        for step in range(start, end, 2):
            port = child.port_towards(cities[step], cities[step + 1])
            if port == NO_PORT:
                return math.inf
            ports[step], ports[step + 1] = port, child.mate_of(port)
        self.laid_in[cycle], delta, before = self.number, 0.0, end - 1
        for step in range(start, end, 2):
            child.cut(ports[step])
            child.join(ports[step], ports[before])
            delta += self.metric.distance(cities[step], cities[before])
            delta -= self.metric.distance(cities[step], cities[step + 1])
            before = step + 1
        return delta

    @helper(unchecked=True, inline=False)
    def _bridge(self, centre: int, rng: Rng) -> int:
        """A cycle that passes both inside and outside the smallest subtour; short ones are likelier."""
        chosen, least = _NO_CYCLE, math.inf
        self.subtours.mark_smallest(True)
        for cycle in range(max(0, centre - _NEARBY_CYCLES), min(self.cycles.count, centre + _NEARBY_CYCLES)):
            start, end = self.cycles.span(cycle)
            weight = (end - start) * rng.unit()
            if weight < least and self.laid_in[cycle] != self.number and self._straddles(start, end):
                chosen, least = cycle, weight
        self.subtours.mark_smallest(False)
        return chosen

    def _straddles(self, start: int, end: int) -> bool:
        inside = 0
        for step in range(start, end):
            inside += self.subtours.holds(self.cycles.cities[step])
        return 0 < inside < end - start
