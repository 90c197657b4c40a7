"""Chains as the moves of an ordinary neighbourhood."""

import math
from typing import TypeAlias

import numpy as np

from heurx import Array, Rng, Run, Scene, compiled, component, helper, in_python, option, state

from ..candidates.options import OnCandidates
from ..moves.base import TourMoves, direction_of
from ..moves.changed_edges import ChangedEdges, changed_edges
from ..tours.metrics import BACKWARD, Metric
from .chain import Chain, new_chain
from .path import new_path
from .patterns import MOST_EXCHANGES
from .step import new_step

Opening: TypeAlias = tuple[int, int]
"""A city, and the direction of the edge to break there."""


@component
class LinKernighan(OnCandidates):
    """Breaks an edge and chains small exchanges, for as long as more has been removed than added.

    A move is the chain up to its first improvement or, failing that, up to its least bad closing. Steps
    include Or-moves, and on asymmetric instances only moves that reverse nothing (Lin and Kernighan 1973).
    Each exchange that a chain tries is an evaluation.
    """

    method = "Lin-Kernighan chains (Lin and Kernighan 1973)"

    step: int = option(
        3, "Edges that one step exchanges.", minimum=2, maximum=MOST_EXCHANGES + 1, tune=(2, 5)
    )
    depth: int = option(
        50, "Edges removed, after which no step begins.", minimum=2, maximum=250, tune=(5, 100)
    )

    def build(self, scene: Scene) -> "_Chains":
        tour, candidates = scene.solution, self.lists(scene.instance).copy()
        metric = tour.metric
        lengths = np.zeros(candidates.shape)
        _measure(metric, candidates, lengths)
        exchanges = self.step - 1 if tour.symmetric else 2 * (self.step // 2)
        path = new_path(tour, self.depth + exchanges)
        step = new_step(path, metric, candidates, lengths, tour.symmetric, exchanges)
        return _Chains(tour, scene.run, new_chain(step, self.depth), changed_edges(scene))


@helper
def _measure(metric: Metric, candidates: Array, lengths: Array) -> None:
    """Fill in the lengths and sort each row by them, so that the gain criterion can cut a row short."""
    for city in range(len(candidates)):
        for index in range(candidates.shape[1]):
            other, place = candidates[city, index], index
            length = metric.distance(city, other)
            while place > 0 and lengths[city, place - 1] > length:
                candidates[city, place], lengths[city, place] = (
                    candidates[city, place - 1],
                    lengths[city, place - 1],
                )
                place -= 1
            candidates[city, place], lengths[city, place] = other, length


@compiled
class _Chains(TourMoves):
    run: Run
    chain: Chain
    changed_edges: ChangedEdges
    searched_city: int = state(-1)
    searched_direction: int = state(0)
    searched_at: int = state(0)

    def moves_at(self, site: int) -> int:
        return int(self._is_open(site, 0)) + int(self._is_open(site, 1))

    def move_at(self, site: int, index: int) -> Opening:
        return site, direction_of(index if self._is_open(site, 0) else 1)

    def random_move(self, rng: Rng) -> Opening:
        return rng.below(self.sites()), direction_of(rng.below(2)) if self.tour.symmetric else BACKWARD

    def delta(self, move: Opening) -> float:
        before = self.chain.step.priced
        delta = self._search(move)
        # The run has counted one candidate already.
        others = self.chain.step.priced - before - 1
        return delta if others <= 0 or self.run.spend(others) else math.inf

    def _search(self, move: Opening) -> float:
        self.searched_city, self.searched_direction = move
        self.searched_at = self.tour.reversals
        return self.chain.search(move[0], move[1])

    def apply(self, move: Opening) -> None:
        chain, following_kick = self._found(move), self.changed_edges.is_current()
        if following_kick:
            for index in range(chain.city_count):
                self.changed_edges.note(chain.cities[index])
        chain.make()
        if following_kick:
            self.changed_edges.keep_up(False)

    def touched(self, move: Opening, out: Array) -> int:
        chain = self._found(move)
        for index in range(chain.city_count):
            out[index] = chain.cities[index]
        return chain.city_count

    def added(self, move: Opening, out: Array) -> int:
        chain = self._found(move)
        for index in range(1, chain.city_count, 2):
            head = chain.cities[(index + 1) % chain.city_count]
            out[index // 2] = self.tour.edge(head, chain.cities[index], move[1])
        return chain.city_count // 2

    def dropped(self, move: Opening, out: Array) -> int:
        chain = self._found(move)
        for index in range(0, chain.city_count, 2):
            out[index // 2] = self.tour.edge(chain.cities[index], chain.cities[index + 1], move[1])
        return chain.city_count // 2

    @in_python
    def width(self) -> int:
        return len(self.chain.cities)

    def _is_open(self, city: int, bit: int) -> bool:
        """Chains add arcs that leave the free end, so with directions they break only the arc behind."""
        if bit == 0 and not self.tour.symmetric:
            return False
        return not self.changed_edges.is_old(city, self.tour.beside(city, direction_of(bit)))

    def _found(self, move: Opening) -> Chain:
        same = self.searched_city == move[0] and self.searched_direction == move[1]
        if not (same and self.searched_at == self.tour.reversals):
            self._search(move)
        return self.chain
