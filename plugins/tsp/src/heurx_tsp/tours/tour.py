"""A tour as moves see it: each city's neighbours, and reversals, from which every move is made."""

import numpy as np

from heurx import Array, Rng, Snapshot, Solution, compiled, helper, in_python, signed, state

from .metrics import BACKWARD, FORWARD, Metric

_JOURNAL = 1 << 12


@compiled
class Tour(Solution):
    """`values` lists the cities and `position` says where. Use the methods: the list may run backwards.

    The journal holds the four cities at the ends of each recent reversal, so that snapshots cost only what
    changed. `work` counts the cities moved.
    """

    position: Array
    metric: Metric
    symmetric: bool
    journal: Array
    heading: int = state(FORWARD)
    reversals: int = state(0)
    work: int = state(0)

    def size(self) -> int:
        return len(self.position)

    def beside(self, city: int, steps: int) -> int:
        """The city so many steps on, at most once round: FORWARD is the next, BACKWARD the one before."""
        place, size = self.position[np.uint64(city)] + steps * self.heading, len(self.values)
        # A branch that is rarely taken costs less than arithmetic that always runs.
        if not 0 <= place < size:
            place %= size
        return signed(self.values[np.uint64(place)])

    def next(self, city: int) -> int:
        return self.beside(city, FORWARD)

    def previous(self, city: int) -> int:
        return self.beside(city, BACKWARD)

    def place(self, city: int) -> int:
        """Where the city stands, from 0 to size - 1; `heading` says whether places rise along the tour."""
        return signed(self.position[np.uint64(city)])

    def steps(self, first: int, last: int, direction: int) -> int:
        """How far it is from `first` to `last`, going in that direction."""
        steps = (self.place(last) - self.place(first)) * self.heading * direction
        return steps + self.size() if steps < 0 else steps

    def between(self, first: int, city: int, last: int) -> bool:
        """Whether `city` is on the way forward from `first` to `last`, both included."""
        return self.steps(first, city, FORWARD) <= self.steps(first, last, FORWARD)

    def distance(self, a: int, b: int) -> float:
        return self.metric.distance(a, b)

    def edge(self, a: int, b: int, direction: int) -> int:
        """The attribute that stands for having `b` next to `a` in that direction."""
        in_order = a < b if self.symmetric else direction == FORWARD
        return a * self.size() + b if in_order else b * self.size() + a

    def exchange(self, a: int, b: int, c: int) -> None:
        """A 2-opt move: reverse the path that leads away from `a`, from its neighbour `b` to `c`."""
        if self.next(a) == b:
            self.reverse(b, c)
        else:
            self.reverse(c, b)

    @helper(inline=False)
    def reverse(self, first: int, last: int) -> None:
        """Reverse the path forward from `first` to `last`. The rest keeps its direction."""
        entry, journal = self.reversals % _JOURNAL, self.journal
        journal[entry, 0], journal[entry, 1] = first, last
        journal[entry, 2], journal[entry, 3] = self.previous(first), self.next(last)
        self.reversals += 1
        self._reverse(first, last)

    def evaluate(self) -> float:
        length, city = self.metric.offset(), 0
        for _ in range(self.size()):
            following = self.next(city)
            length, city = length + self.distance(city, following), following
        return length

    def refresh(self) -> None:
        self._index()

    def _index(self) -> None:
        for place in range(len(self.values)):
            self.position[self.values[place]] = place
        self.heading = FORWARD
        self.reversals += _JOURNAL

    def store(self, row: Array) -> None:
        for place in range(len(row)):
            row[place] = self.values[place if self.heading == FORWARD else len(row) - 1 - place]

    def repair(self, row: Array, rng: Rng) -> None:
        self.metric.repair(row)

    @in_python
    def snapshot(self) -> Snapshot:
        return _JournalSnapshot(self, self.values.copy(), np.zeros((len(self.values), 2), np.int32))

    def _reverse(self, first: int, last: int) -> None:
        size, length = self.size(), self.steps(first, last, FORWARD) + 1
        left = self.place(first if self.heading == FORWARD else last)
        if 2 * length > size:
            # Reversing the rest, and reading the whole list the other way, comes to the same.
            left, length, self.heading = left + length, size - length, -self.heading
        self.work += length
        self._reverse_places(left, left + length - 1)

    @helper(unchecked=True)
    def _reverse_places(self, left: int, right: int) -> None:
        order, position, size = self.values, self.position, self.size()
        while left < right:
            low = np.uint32(left - size if left >= size else left)
            high = np.uint32(right - size if right >= size else right)
            a, b = order[low], order[high]
            order[low], order[high] = b, a
            position[np.uint32(a)], position[np.uint32(b)] = high, low
            left, right = left + 1, right - 1


@compiled
class _JournalSnapshot(Snapshot):
    """Holds each city's two neighbours, in either order, and which of them follows city 0."""

    solution: Tour
    values: Array
    links: Array
    second: int = state(0)
    reversals: int = state(-_JOURNAL)
    work: int = state(0)

    def keep(self) -> None:
        tour = self.solution
        if tour.reversals - self.reversals < min(_JOURNAL, tour.size() // 4):
            for reversal in range(self.reversals, tour.reversals):
                for end in range(4):
                    self._note(tour.journal[reversal % _JOURNAL, end])
        else:
            for city in range(tour.size()):
                self._note(city)
        self.second, self.reversals, self.work = tour.next(0), tour.reversals, tour.work

    def bring_back(self) -> None:
        tour = self.solution
        # Undoing adds to the journal, which must not run over the entries that are still to be read.
        if 2 * (tour.reversals - self.reversals) < _JOURNAL and tour.work - self.work < 8 * tour.size():
            for reversal in range(tour.reversals - 1, self.reversals - 1, -1):
                tour.reverse(tour.journal[reversal % _JOURNAL, 1], tour.journal[reversal % _JOURNAL, 0])
        else:
            self.store(self.values)
            tour.load(self.values)
        self.reversals, self.work = tour.reversals, tour.work

    def store(self, row: Array) -> None:
        city, following = 0, self.second
        for place in range(len(row)):
            row[place] = city
            city, following = following, self.links[following, 0] + self.links[following, 1] - city

    def _note(self, city: int) -> None:
        self.links[city, 0], self.links[city, 1] = self.solution.next(city), self.solution.previous(city)


def new_tour(size: int, metric: Metric, symmetric: bool) -> Tour:
    order = np.arange(size, dtype=np.int32)
    return Tour(order, order.copy(), metric, symmetric, np.zeros((_JOURNAL, 4), np.int32))
