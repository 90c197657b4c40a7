"""One link of a chain: the best way to exchange a few edges, found depth first under the gain criterion."""

import numpy as np

from heurx import Array, compiled, helper, state

from ..tours.metrics import Metric
from ..tours.tour import Tour
from .path import Path
from .patterns import extended, flip_table


@compiled(unchecked=True)
class Removed:
    """The tour's edges that the chain has taken out, in order, each named by the city that it leaves."""

    edges: Array
    index_of: Array

    def put(self, index: int, edge: int) -> None:
        self.edges[index], self.index_of[edge] = edge, index

    def among_first(self, count: int, edge: int) -> bool:
        index = self.index_of[edge]
        return bool(index < count and self.edges[index] == edge)


@compiled(unchecked=True)
class Step:
    """After `search`, `best` holds the labelled cities of the exchanges that it chose (see `patterns`).

    With every exchange tried on both sides, two of them make any sequential 3-opt move, Or-moves included.
    Only edges of the tour are ever removed, so a chain never undoes itself.
    """

    tour: Tour
    metric: Metric
    path: Path
    removed: Removed
    candidates: Array
    lengths: Array
    symmetric: bool
    exchanges: int
    flip_counts: Array
    flip_labels: Array

    pending: Array
    pending_gains: Array
    cuts: Array
    patterns: Array
    trial: Array
    best: Array
    best_exchanges: int = state(0)
    best_pattern: int = state(0)
    priced: int = state(0)
    """The tours priced so far: each exchange that is tried is closed into one."""

    @helper(unchecked=True, inline=False)
    def search(self, fixed: int, free: int, gain: float, removed: int) -> float:
        """The gain before closing: of the first exchanges that shorten the tour, or else of the best."""
        self.trial[0], self.best_exchanges = free, 0
        best_gain, tolerance, priced = 0.0, self.tour.tolerance(), self.priced
        top = self._offer(0, 0, free, gain, removed)
        while top > 0:
            top, priced = top - 1, priced + 1
            level, joined, end = self.pending[top, 0], self.pending[top, 1], self.pending[top, 2]
            gain, deepest = self.pending_gains[top], level + 1 == self.exchanges
            shortens = gain - self.metric.distance(end, fixed) > tolerance
            wanted = shortens or (deepest and gain > best_gain)
            if deepest and not wanted:
                continue
            if self._try(level, joined, end) and wanted and end != fixed:
                self._keep(level + 1)
                best_gain = gain
                if shortens:
                    break
            if not deepest:
                self.removed.put(removed + level, self.pending[top, 3])
                top = self._offer(top, level + 1, end, gain, removed + level + 1)
        self.priced = priced
        return best_gain

    @helper(unchecked=True, inline=True)
    def _offer(self, top: int, level: int, free: int, gain: float, removed: int) -> int:
        """Stack every exchange from the free end that keeps the gain positive."""
        tour = self.tour
        ahead = tour.next(free)
        behind = tour.previous(free) if self.symmetric else ahead
        for index in range(self.candidates.shape[1]):
            joined, left = self.candidates[free, index], gain - self.lengths[free, index]
            if left <= 0:
                break
            if joined != ahead and joined != behind:
                end = tour.previous(joined)
                top = self._stack(top, level, joined, end, end, left, removed)
                if self.symmetric:
                    top = self._stack(top, level, joined, tour.next(joined), joined, left, removed)
        return top

    def _stack(
        self, top: int, level: int, joined: int, end: int, edge: int, left: float, removed: int
    ) -> int:
        if self.removed.among_first(removed, edge):
            return top
        pending = self.pending
        pending[top, 0], pending[top, 1], pending[top, 2], pending[top, 3] = level, joined, end, edge
        self.pending_gains[top] = left + self.metric.distance(end, joined)
        return top + 1

    def _try(self, level: int, joined: int, end: int) -> bool:
        """Put an exchange after those above it, and say whether they leave one path."""
        self.cuts[level], beyond = self.path.place_of_edge(joined, end)
        self.patterns[level + 1] = extended(self.patterns[level], beyond, self.cuts, level)
        self.trial[2 * level + 1], self.trial[2 * level + 2] = joined, end
        return bool(self.flip_counts[self.patterns[level + 1]] > 0)

    def _keep(self, exchanges: int) -> None:
        self.best_exchanges, self.best_pattern = exchanges, self.patterns[exchanges]
        for label in range(2 * exchanges + 1):
            self.best[label] = self.trial[label]


def new_step(
    path: Path, metric: Metric, candidates: Array, lengths: Array, symmetric: bool, exchanges: int
) -> Step:
    tour, most_pending = path.tour, 2 * candidates.shape[1] * exchanges
    return Step(
        tour,
        metric,
        path,
        Removed(np.zeros(len(path.firsts) + exchanges, np.int64), np.zeros(len(tour.values), np.uint8)),
        candidates,
        lengths,
        symmetric,
        exchanges,
        *flip_table(exchanges),
        pending=np.zeros((most_pending, 4), np.int32),
        pending_gains=np.zeros(most_pending),
        cuts=np.zeros(exchanges, np.int64),
        patterns=np.ones(exchanges + 1, np.int64),
        trial=np.zeros(2 * exchanges + 1, np.int64),
        best=np.zeros(2 * exchanges + 1, np.int64),
    )
