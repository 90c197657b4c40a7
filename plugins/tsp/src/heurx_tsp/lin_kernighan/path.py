"""The path that a chain would leave, as pieces of a tour that stays as it is.

Nearly all chains fail, and this way they cost no reversal and no undoing.
"""

import numpy as np

from heurx import Array, compiled, state

from ..tours.tour import Tour


@compiled(unchecked=True)
class Path:
    """From the free end on, piece i runs from rank `firsts[i]` to rank `lasts[i]` of the opened tour."""

    tour: Tour
    firsts: Array
    lasts: Array
    pieces: int = state(0)
    origin: int = state(0)
    direction: int = state(1)

    def open(self, free: int, direction: int) -> None:
        self.origin, self.direction = self.tour.place(free), direction * self.tour.heading
        self.firsts[0], self.lasts[0], self.pieces = 0, self.tour.size() - 1, 1

    def place_of_edge(self, city: int, neighbour: int) -> tuple[int, bool]:
        """How far along the path an edge is, and whether `neighbour` is its farther end."""
        rank = self._rank(city)
        piece, place = self._find(rank)
        beyond = (self._rank(neighbour) > rank) == (self.lasts[piece] > self.firsts[piece])
        return place + beyond, beyond

    def cut(self, city: int, neighbour: int) -> None:
        near, far = self._rank(city), self._rank(neighbour)
        piece, _ = self._find(near)
        firsts, lasts = self.firsts, self.lasts
        if (far > near) != (lasts[piece] > firsts[piece]):
            near, far = far, near
        for later in range(self.pieces, piece, -1):
            firsts[later], lasts[later] = firsts[later - 1], lasts[later - 1]
        lasts[piece], firsts[piece + 1] = near, far
        self.pieces += 1

    def flip_up_to(self, city: int) -> None:
        """Reverse the path from the free end to a city that ends a piece."""
        low, (high, _) = 0, self._find(self._rank(city))
        firsts, lasts = self.firsts, self.lasts
        while low <= high:
            first, last = firsts[low], lasts[low]
            firsts[low], lasts[low] = lasts[high], firsts[high]
            firsts[high], lasts[high] = last, first
            low, high = low + 1, high - 1

    def _rank(self, city: int) -> int:
        rank = (self.tour.place(city) - self.origin) * self.direction
        return rank + self.tour.size() if rank < 0 else rank

    def _find(self, rank: int) -> tuple[int, int]:
        piece, place = 0, 0
        while (rank - self.firsts[piece]) * (rank - self.lasts[piece]) > 0:
            place += abs(self.lasts[piece] - self.firsts[piece]) + 1
            piece += 1
        return piece, place + abs(rank - self.firsts[piece])


def new_path(tour: Tour, most_cuts: int) -> Path:
    return Path(tour, np.zeros(most_cuts + 1, np.int64), np.zeros(most_cuts + 1, np.int64))
