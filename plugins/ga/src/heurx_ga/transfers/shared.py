"""One population, which the whole team shares.

A worker writes only to the members that it breeds and to its own frequencies, and reads the others' only
between two meetings, so the result does not depend on who is faster.
"""

import numpy as np

from heurx import Array, IncrementalCrossover, Rng, Scene, Teammate, compiled, copy_into, helper, state
from heurx_ga.population import Population
from heurx_ga.transfers.frequencies import Frequencies, new_frequencies


@compiled
class SharedPopulation:
    """`slots[:size]` are the members. Every worker has a copy of them and of `shuffler`, and all agree.

    `sizes` has each worker's initial members, and `kept` the share of all members that it can afford.
    """

    teammate: Teammate
    own: Population
    crossover: IncrementalCrossover
    frequencies: Frequencies
    shuffler: Rng
    sizes: Array
    kept: Array
    slots: Array
    listed: Array
    fewest: int
    size: int = state(0)
    least_cost: float = state(0.0)

    @helper(inline=False)
    def gather(self) -> bool:
        """Join the workers' initial members, which are in their first slots. False if one has finished."""
        self.frequencies.clear()
        for rank in range(self.own.size):
            self._count(self.own.ranking[rank], 1)
        self.sizes[self.teammate.index], self.size = self.own.size, 0
        if not self.teammate.meet():
            return False
        for worker in range(self.teammate.size):
            for member in range(self.sizes[worker]):
                self.slots[self.size] = worker * len(self.own.ranking) + member
                self.size += 1
        return self.synchronise(1.0)

    def mating_order(self) -> Array:
        """Shuffle the members, and return those that this worker breeds."""
        self.shuffler.shuffle(self.slots[: self.size])
        index, workers = self.teammate.index, self.teammate.size
        return self.slots[self.size * index // workers : self.size * (index + 1) // workers]

    @helper(inline=False)
    def synchronise(self, affordable: float) -> bool:
        """Pool the frequencies, and keep the share of members that the workers can afford on average."""
        teammate, frequencies, size, share = self.teammate, self.frequencies, self.size, 0.0
        self.kept[teammate.index] = affordable
        if not teammate.meet():
            return False
        self.least_cost = self.own.costs[self.slots[0]]
        for place in range(size):
            self.least_cost = min(self.least_cost, self.own.costs[self.slots[place]])
        if teammate.size > 1:
            frequencies.pool()
        for worker in range(teammate.size):
            share += self.kept[worker] / teammate.size
        while self.size > max(self.fewest, share * size + 0.5):
            self._drop_worst()
        if not teammate.meet():
            return False
        if teammate.size > 1:
            copy_into(frequencies.counts, frequencies.agreed)
        for place in range(self.size + teammate.index, size, teammate.size):
            self._count(self.slots[place], -1)
        return True

    def _drop_worst(self) -> None:
        slots, costs, last = self.slots, self.own.costs, self.size - 1
        for place in range(last):
            if costs[slots[place]] > costs[slots[last]]:
                slots[place], slots[last] = slots[last], slots[place]
        self.size = last

    @helper(inline=False)
    def _count(self, slot: int, step: int) -> None:
        count = self.crossover.attributes_of(self.own.rows[slot], self.listed)
        self.frequencies.add(self.listed[:count], step)


def shared_population(scene: Scene, own: Population, fewest: int) -> SharedPopulation:
    team, crossover = scene.team, scene.part("crossover")
    team.method = "one population, whose pairs are shared out afresh in each generation"
    shuffler = Rng(team.shared("shuffler", lambda: scene.rng.state ^ np.uint64(2**63)))
    sizes = team.shared("sizes", lambda: np.zeros(team.size, np.int64))
    kept = team.shared("kept", lambda: np.ones(team.size))
    slots, listed = np.zeros(len(own.costs), np.int64), np.zeros(crossover.width(), np.int64)
    parts = scene.teammate, own, crossover, new_frequencies(scene, crossover.attributes()), shuffler
    return SharedPopulation(*parts, sizes, kept, slots, listed, fewest * team.size)
