"""The members of a population that a team shares."""

import numpy as np

from heurx import Array, Rng, Scene, Teammate, compiled, state


@compiled
class Roster:
    """`slots[:size]` are the members. Every worker has a roster and a `dealer`, and all of them agree."""

    teammate: Teammate
    dealer: Rng
    costs: Array
    founded: Array
    slots: Array
    size: int = state(0)

    def gather(self) -> None:
        """List every worker's founders, which are in the first of its slots."""
        self.size = 0
        for worker in range(self.teammate.size):
            for founder in range(self.founded[worker]):
                self.slots[self.size] = worker * (len(self.slots) // self.teammate.size) + founder
                self.size += 1

    def deal(self) -> Array:
        """Shuffle the members, and return this worker's hand."""
        self.dealer.shuffle(self.slots[: self.size])
        index, workers = self.teammate.index, self.teammate.size
        return self.slots[self.size * index // workers : self.size * (index + 1) // workers]

    def least_cost(self) -> float:
        least = float(self.costs[self.slots[0]])
        for place in range(1, self.size):
            least = min(least, self.costs[self.slots[place]])
        return least

    def drop_worst(self) -> int:
        """Returns the slot that the member had."""
        slots, last = self.slots, self.size - 1
        for place in range(last):
            if self.costs[slots[place]] > self.costs[slots[last]]:
                slots[place], slots[last] = slots[last], slots[place]
        self.size = last
        return int(slots[last])


def new_roster(scene: Scene, costs: Array) -> Roster:
    team = scene.team
    dealer = Rng(team.shared("dealer", lambda: scene.rng.state ^ np.uint64(2**63)))
    founded = team.shared("founded", lambda: np.zeros(team.size, np.int64))
    return Roster(scene.teammate, dealer, costs, founded, np.zeros(len(costs), np.int64))
