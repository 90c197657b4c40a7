"""The edges in which two tours differ, split into cycles that take an edge from each tour in turn."""

import numpy as np

from heurx import Array, Rng, compiled, helper, signed, state

_FIRST, _SECOND = 0, 1
_BEHIND, _AHEAD = 0, 1
_NONE = -1


@compiled(unchecked=True)
class Cycles:
    """Cycle k is `cities[starts[k] : starts[k + 1]]`, and begins with an edge of the first tour.

    `unused[city, tour, side]` is the far end of an edge that only that tour has and no cycle has yet taken.
    With directed edges, a cycle goes forwards along the first tour and backwards along the second.
    """

    directed: bool
    longest: int
    cities: Array
    starts: Array
    unused: Array
    breaks: Array
    walk: Array
    visited: Array
    count: int = state(0)

    def span(self, cycle: int) -> tuple[int, int]:
        return int(self.starts[cycle]), int(self.starts[cycle + 1])

    @helper(unchecked=True, inline=False)
    def trace(self, first: Array, in_first: Array, second: Array, in_second: Array, rng: Rng) -> None:
        """Split at random. Each tour comes with the positions of the cities in it."""
        self._list_own_edges(second, _SECOND, in_first)
        breaks = self._list_own_edges(first, _FIRST, in_second)
        self.count, offset = 0, rng.below(breaks)
        for index in range(offset - breaks, offset):
            city = first[self.breaks[index + breaks if index < 0 else index] - 1]
            if self._has_unused(city):
                self._walk_from(city, rng)

    def _list_own_edges(self, tour: Array, which: int, in_other: Array) -> int:
        """`breaks` gets the positions whose city does not follow the one before it in the other tour too."""
        breaks, count, size = self.breaks, 0, len(tour)
        backwards = 1 if self.directed else -1
        before = np.int64(in_other[tour[size - 1]])
        for position in range(size):
            here = np.int64(in_other[np.uint32(tour[position])])
            breaks[np.uint64(count)] = position
            count += int((here - before != 1) & (here - before != backwards))
            before = here
        for index in range(count):
            tail, head = tour[breaks[index] - 1], tour[breaks[index]]
            jump = np.int64(in_other[tail]) - np.int64(in_other[head])
            if jump != size - 1 and jump != backwards * (size - 1):
                self._add_unused(which, tail, head)
        return count

    def _add_unused(self, which: int, tail: int, head: int) -> None:
        if which == _FIRST or not self.directed:
            self.unused[tail, which, _AHEAD] = head
        if which == _SECOND or not self.directed:
            self.unused[head, which, _BEHIND] = tail

    def _has_unused(self, city: int) -> bool:
        return bool(max(self.unused[city, _FIRST, _BEHIND], self.unused[city, _FIRST, _AHEAD]) != _NONE)

    def _walk_from(self, city: int, rng: Rng) -> None:
        """Walk on until the start has no edge left, and cut off each cycle as soon as it closes."""
        walk, visited, steps = self.walk, self.visited, 0
        walk[0], visited[city, 0] = city, 0
        while steps > 0 or self._has_unused(city):
            city = self._take_edge(city, steps & 1, rng)
            steps += 1
            walk[steps] = city
            earlier = int(visited[city, steps & 1])
            if earlier == _NONE:
                visited[city, steps & 1] = steps
            else:
                self._cut_off(earlier, steps)
                steps = earlier
        visited[city, 0] = _NONE

    def _take_edge(self, city: int, which: int, rng: Rng) -> int:
        unused = self.unused
        behind, ahead = unused[city, which, _BEHIND], unused[city, which, _AHEAD]
        side = int(behind == _NONE) | (int(ahead != _NONE) & rng.below(2))
        other = np.uint32(unused[city, which, side])
        unused[city, which, side] = unused[other, which, 1 - side] = _NONE
        return signed(other)

    def _cut_off(self, begin: int, end: int) -> None:
        for step in range(begin + 1, end):
            self.visited[self.walk[step], step & 1] = _NONE
        if end - begin <= 2 * self.longest:
            start = int(self.starts[self.count])
            for step in range(end - begin):
                self.cities[start + step] = self.walk[begin + (begin & 1) + step]
            self.count += 1
            self.starts[self.count] = start + end - begin


def new_cycles(size: int, directed: bool, longest: int) -> Cycles:
    return Cycles(
        directed,
        longest,
        cities=np.zeros(2 * size, np.uint32),
        starts=np.zeros(size + 1, np.int32),
        unused=np.full((size, 2, 2), _NONE, np.int32),
        breaks=np.zeros(size + 1, np.int32),
        walk=np.zeros(2 * size + 2, np.uint32),
        visited=np.full((size, 2), _NONE, np.int32),
    )
