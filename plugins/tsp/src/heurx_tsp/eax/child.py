"""A tour, with a trial change that costs only as much as the edges that it cuts."""

import numpy as np

from heurx import Array, compiled, helper, signed, state

NO_PORT = -1
_UNCUT = -1


@compiled(unchecked=True)
class Child:
    """Position p of `order` has two *ports*: 2p faces the position before it, and 2p + 1 the one after.

    An edge joins two ports, which are each other's `mate`. A trial cuts the tour into segments and joins
    their ports anew. Segment s runs from `starts[s]` up to `starts[s + 1]`, counted on past the last position
    where it wraps. It is walked as *leg* 2s forwards, or as leg 2s + 1 backwards.
    """

    directed: bool
    order: Array
    position: Array
    mate: Array
    starts: Array
    segment_starting: Array
    spare: Array
    segments: int = state(0)

    def position_of(self, city: int) -> int:
        return signed(self.position[city])

    def city_at(self, port: int) -> int:
        return signed(self.order[np.uint64(port >> 1)])

    def mate_of(self, port: int) -> int:
        return signed(self.mate[np.uint64(port)])

    def neighbour(self, port: int) -> int:
        return self.city_at(self.mate_of(port))

    def facing(self, port: int) -> int:
        """The port's mate before the trial."""
        other = port + 1 if port & 1 else port - 1
        return 0 if other == len(self.mate) else len(self.mate) - 1 if other < 0 else other

    def wrapped(self, position: int) -> int:
        return position - len(self.order) if position >= len(self.order) else position

    def span(self, segment: int) -> tuple[int, int]:
        return int(self.starts[segment]), int(self.starts[segment + 1])

    def length(self, segment: int) -> int:
        return int(self.starts[segment + 1] - self.starts[segment])

    def port_towards(self, city: int, other: int) -> int:
        """The city's port on its edge to the other, or `NO_PORT` if there is no such edge."""
        behind = 2 * self.position_of(city)
        if self.neighbour(behind + 1) == other:
            return behind + 1
        return behind if not self.directed and self.neighbour(behind) == other else NO_PORT

    def join(self, port: int, other: int) -> None:
        self.mate[port], self.mate[other] = other, port

    @helper(unchecked=True, inline=False)
    def cut(self, port: int) -> None:
        """Let a segment end at this port, if none does. Call `number_segments` after the last cut."""
        start, starts = self.wrapped((port + 1) >> 1), self.starts
        if self.segment_starting[start] == _UNCUT:
            place = self.segments
            while place > 0 and starts[place - 1] > start:
                starts[place] = starts[place - 1]
                place -= 1
            starts[place], self.segment_starting[start] = start, place
            self.segments += 1

    def number_segments(self) -> None:
        self.starts[self.segments] = self.starts[0] + len(self.order)
        for segment in range(self.segments):
            self.segment_starting[self.starts[segment]] = segment

    def leg_after(self, leg: int) -> int:
        start, end = self.span(leg >> 1)
        entry = self.mate_of(2 * start if leg & 1 else 2 * self.wrapped(end - 1) + 1)
        segment = int(self.segment_starting[self.wrapped((entry + 1) >> 1)]) - (entry & 1)
        return 2 * (segment if segment >= 0 else self.segments - 1) + (entry & 1)

    @helper(unchecked=True, inline=False)
    def drop_trial(self) -> None:
        for segment in range(self.segments):
            start = int(self.starts[segment])
            self.join(2 * start, self.facing(2 * start))
            self.segment_starting[start] = _UNCUT
        self.segments = 0

    @helper(unchecked=True, inline=False)
    def keep_trial(self) -> None:
        """Rewrite the order, but for its longest segment. The trial must be one whole tour."""
        longest = 0
        for segment in range(self.segments):
            longest = segment if self.length(segment) > self.length(longest) else longest
        leg, moved = self.leg_after(2 * longest), 0
        while leg != 2 * longest:
            self._set_aside(leg, moved)
            leg, moved = self.leg_after(leg), moved + self.length(leg >> 1)
        order, position, spare = self.order, self.position, self.spare
        free = self.wrapped(self.span(longest)[1])
        for index in range(moved):
            place = np.uint64(self.wrapped(free + index))
            order[place], position[spare[index]] = spare[index], place
        self.drop_trial()

    def _set_aside(self, leg: int, offset: int) -> None:
        start, end = self.span(leg >> 1)
        size = len(self.order)
        before_wrap = min(end, size) - start
        aside = self.spare[offset : offset + end - start]
        if leg & 1:
            _copy_reversed(aside, self.order[: max(0, end - size)])
            _copy_reversed(aside[end - start - before_wrap :], self.order[start : start + before_wrap])
        else:
            _copy(aside, self.order[start : start + before_wrap])
            _copy(aside[before_wrap:], self.order[: max(0, end - size)])


@helper(unchecked=True)
def _copy(target: Array, source: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@helper(unchecked=True)
def _copy_reversed(target: Array, source: Array) -> None:
    for index in range(len(source)):
        target[index] = source[np.uint64(len(source) - 1 - index)]


def new_child(size: int, directed: bool) -> Child:
    ports = np.arange(2 * size)
    return Child(
        directed,
        order=np.arange(size, dtype=np.uint32),
        position=np.arange(size, dtype=np.uint32),
        mate=(np.where(ports % 2, ports + 1, ports - 1) % (2 * size)).astype(np.uint32),
        starts=np.zeros(size + 1, np.int32),
        segment_starting=np.full(size, _UNCUT, np.int32),
        spare=np.zeros(size, np.uint32),
    )
