"""Two cities change places."""

import math
from typing import Any, TypeAlias

import numpy as np

from heurx import Array, Scene, compiled, component, in_python, in_words

from ..candidates.options import OnCandidates
from ..tours.metrics import FORWARD
from .base import TourMoves, direction_of, listed

Pair: TypeAlias = tuple[int, int]
_MOST_SPELLED = 10


@component
class AdjacentSwap:
    """Swaps a city with the next one; the last and the first are neighbours too."""

    def build(self, scene: Scene) -> "_AdjacentSwaps":
        return _AdjacentSwaps(scene.solution)


@component
class Swap(OnCandidates):
    """Swaps a city with a neighbour of one of its candidates, which puts it beside that candidate."""

    def build(self, scene: Scene) -> "_NearSwaps":
        return _NearSwaps(scene.solution, self.lists(scene.instance))


@compiled
class _Swaps(TourMoves):
    """Where the two cities of a move are neighbours, the first comes first."""

    def delta(self, move: Pair) -> float:
        (a, b), tour = move, self.tour
        if a == b or tour.size() < (4 if tour.symmetric else 3):
            return math.inf
        before_a, after_a, before_b, after_b = tour.previous(a), tour.next(a), tour.previous(b), tour.next(b)
        delta = tour.distance(before_a, b) + tour.distance(a, after_b)
        delta -= tour.distance(before_a, a) + tour.distance(b, after_b)
        if after_a == b:
            return delta + (tour.distance(b, a) - tour.distance(a, b))
        delta += tour.distance(b, after_a) + tour.distance(before_b, a)
        return delta - (tour.distance(a, after_a) + tour.distance(before_b, b))

    def apply(self, move: Pair) -> None:
        (a, b), tour = move, self.tour
        after_a, before_b = tour.next(a), tour.previous(b)
        tour.reverse(a, b)
        if after_a != b:
            tour.reverse(before_b, after_a)

    def touched(self, move: Pair, out: Array) -> int:
        (a, b), tour = move, self.tour
        return listed(out, (a, b, tour.previous(a), tour.next(a), tour.previous(b), tour.next(b)))

    def added(self, move: Pair, out: Array) -> int:
        return self._edges(move, move[1], move[0], out)

    def dropped(self, move: Pair, out: Array) -> int:
        return self._edges(move, move[0], move[1], out)

    @in_python
    def describe(self, move: Pair, instance: Any) -> str:
        words, row = f"swap {instance.label(move[0])} and {instance.label(move[1])}", instance.encoding.row()
        if len(row) > _MOST_SPELLED:
            return words
        self.tour.store(row)
        row[np.isin(row, move)] = row[np.isin(row, move)][::-1]
        return f"{words}: {in_words(instance.export(row))}"

    def _edges(self, move: Pair, first: int, second: int, out: Array) -> int:
        """The edges that change, when `first` and `second` stand in the move's two places."""
        (a, b), tour = move, self.tour
        out[0], out[1] = tour.edge(tour.previous(a), first, FORWARD), tour.edge(second, tour.next(b), FORWARD)
        if tour.next(a) == b:
            out[2] = tour.edge(first, second, FORWARD)
            return 2 if tour.symmetric else 3
        out[2], out[3] = tour.edge(first, tour.next(a), FORWARD), tour.edge(tour.previous(b), second, FORWARD)
        return 4


@compiled
class _AdjacentSwaps(_Swaps):
    def moves_at(self, site: int) -> int:
        return 1

    def move_at(self, site: int, index: int) -> Pair:
        return site, self.tour.next(site)


@compiled
class _NearSwaps(_Swaps):
    candidates: Array

    def moves_at(self, site: int) -> int:
        return 2 * int(self.candidates.shape[1])

    def move_at(self, site: int, index: int) -> Pair:
        other = self.tour.beside(self.candidates[site, index >> 1], direction_of(index))
        return (other, site) if self.tour.next(other) == site else (site, other)
