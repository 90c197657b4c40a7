"""How many members have each attribute, and what a change does to the entropy of those counts."""

import numpy as np

from heurx import Array, Change, Scene, compiled, helper

_MOST_COUNTED = 2**16 - 1


@compiled
class Frequencies:
    """The entropy of the counts, such as edge frequencies, is here minus the sum of count * log(count).

    `growth[count]` is what it loses as one count rises to `count`. Each worker changes only its own row of
    `team_counts`, which is `counts`; `agreed` is what all the rows held after they were last pooled.
    """

    counts: Array
    team_counts: Array
    agreed: Array
    growth: Array

    def entropy_lost(self, change: Change) -> float:
        counts, growth, lost = self.counts, self.growth, 0.0
        for index in range(change.adds):
            lost += growth[np.uint64(counts[np.uint64(change.added[index])]) + np.uint64(1)]
        for index in range(change.drops):
            lost -= growth[counts[np.uint64(change.dropped[index])]]
        return lost

    def record(self, change: Change) -> None:
        self.add(change.added[: change.adds], 1)
        self.add(change.dropped[: change.drops], -1)

    def add(self, attributes: Array, step: int) -> None:
        for index in range(len(attributes)):
            self.counts[attributes[index]] = (int(self.counts[attributes[index]]) + step) & _MOST_COUNTED

    def clear(self) -> None:
        for attribute in range(len(self.counts)):
            self.counts[attribute] = self.agreed[attribute] = 0

    @helper(unchecked=True, inline=False)
    def pool(self) -> None:
        """Add up all the workers' changes in `agreed`, while none is making more."""
        agreed, others = self.agreed, np.uint16(len(self.team_counts) - 1)
        # The sums wrap around on the way, and come out right.
        for attribute in range(len(agreed)):
            agreed[attribute] = np.uint16(0) - others * agreed[attribute]
        for worker in range(len(self.team_counts)):
            counts = self.team_counts[worker]
            for attribute in range(len(agreed)):
                agreed[attribute] += counts[attribute]


def new_frequencies(scene: Scene, attributes: int) -> Frequencies:
    team_counts = scene.team.shared("counts", lambda: np.zeros((scene.team.size, attributes), np.uint16))
    counts = np.arange(_MOST_COUNTED + 2.0)
    growth = np.diff(counts * np.log(np.maximum(counts, 1)), prepend=0.0)
    return Frequencies(
        team_counts[scene.teammate.index], team_counts, np.zeros(attributes, np.uint16), growth
    )
