"""The crossover itself."""

import math

import numpy as np

from heurx import (
    Array,
    Change,
    IncrementalCrossover,
    Rng,
    Run,
    Scene,
    compiled,
    component,
    copy_into,
    helper,
    in_python,
    option,
)

from ..candidates.options import OnCandidates
from ..tours.metrics import Metric
from .child import Child, new_child
from .cycles import Cycles, new_cycles
from .edges import SLOTS_PER_CITY, Edges
from .patcher import Patcher
from .subtours import Subtours
from .trial import Trial


@component
class EdgeAssembly(OnCandidates):
    """The edges that only one parent has fall into AB-cycles, which alternate between the two.

    A transfer swaps the first parent's edges in one cycle for the second's, and joins any subtours that
    result. Used as an ordinary crossover, it makes one transfer at random (Nagata and Kobayashi 2013).
    """

    method = "edge assembly crossover (Nagata and Kobayashi 2013)"

    longest: int = option(
        100, "The most edges that one cycle brings over.", minimum=2, maximum=10**4, tune=(30, 300), log=True
    )
    block_share: float = option(
        0.12, "The share of transfers that join subtours by more cycles.", minimum=0, maximum=1, tune=(0, 0.5)
    )
    block_size: int = option(5, "The most cycles in such a transfer.", minimum=1, maximum=100, tune=(2, 12))

    def build(self, scene: Scene) -> IncrementalCrossover:
        cities, metric, candidates = scene.instance.priced, scene.solution.metric, self.lists(scene.instance)
        size, directed = len(cities), not cities.symmetric
        child, cycles = new_child(size, directed), new_cycles(size, directed, self.longest)
        subtours = Subtours(child, np.zeros(size, np.int32), np.zeros(size, np.bool_))
        lengths = scene.team.shared("lengths", lambda: cities.distances(np.arange(size)[:, None], candidates))
        patcher = Patcher(child, subtours, metric, candidates, lengths)
        scratch = np.zeros(2 * size, np.uint32), np.zeros(size, np.int64)
        trial = Trial(child, cycles, subtours, patcher, metric, self.block_share, self.block_size, *scratch)
        return _Assembler(scene.run, child, cycles, trial, Edges(child), metric, np.zeros(size, np.uint32))


@compiled
class _Assembler:
    run: Run
    child: Child
    cycles: Cycles
    trial: Trial
    edges: Edges
    metric: Metric
    in_second: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        transfers = self.pair(first, second, rng)
        if transfers > 0 and self._priced(rng.below(transfers), math.inf, rng) < math.inf:
            self.apply()
        self.store(child)

    @helper(unchecked=True, inline=False)
    def pair(self, first: Array, second: Array, rng: Rng) -> int:
        order, in_first, in_second = self.child.order, self.child.position, self.in_second
        self.child.drop_trial()
        for place in range(len(order)):
            order[place] = first[place]
        for place in range(len(order)):
            in_first[order[place]] = in_second[np.uint32(second[place])] = place
        self.cycles.trace(first, in_first, second, in_second, rng)
        return self.cycles.count

    @helper(unchecked=True, inline=False)
    def estimate(self, transfer: int, change: Change) -> tuple[float, float]:
        cities, (start, end) = self.cycles.cities, self.cycles.span(transfer)
        added, dropped, before, edges = 0.0, 0.0, cities[end - 1], (end - start) // 2
        for edge in range(edges):
            step = np.uint32(start + 2 * edge)
            city, after = cities[step], cities[step + np.uint32(1)]
            added += self.metric.distance(city, before)
            dropped += self.metric.distance(city, after)
            change.added[edge] = self.edges.attribute(city, before)
            change.dropped[edge] = self.edges.attribute(city, after)
            before = after
        change.adds = change.drops = edges
        return added - dropped, dropped / edges

    def delta(self, transfer: int, limit: float, change: Change, rng: Rng) -> float:
        delta = self._priced(transfer, limit, rng)
        if delta > limit or delta == math.inf:
            return math.inf
        self.edges.list_trial(change)
        return delta

    def _priced(self, transfer: int, limit: float, rng: Rng) -> float:
        """Each patch that is tried on the way to the exact delta is an evaluation."""
        self.trial.patcher.priced = 0
        delta = self.trial.make(transfer, limit, rng)
        return delta if self.run.spend(self.trial.patcher.priced) else math.inf

    def apply(self) -> None:
        self.child.keep_trial()

    def store(self, child: Array) -> None:
        copy_into(child, self.child.order)

    def attributes_of(self, row: Array, out: Array) -> int:
        return self.edges.list_all(row, out)

    @in_python
    def attributes(self) -> int:
        return SLOTS_PER_CITY * len(self.in_second)

    @in_python
    def width(self) -> int:
        return len(self.in_second)
