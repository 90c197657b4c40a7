"""Which edges have come in since the last kick.

The others belonged to a local optimum, so chains need not start at them; that doubles the kicks a second.
"""

import numpy as np

from heurx import Array, Scene, compiled, state

from ..tours.tour import Tour


@compiled
class ChangedEdges:
    """A row of `before` is a kick's number and the two neighbours that the city had before that kick.

    It lapses as soon as anything but a kick or a chain changes the tour.
    """

    tour: Tour
    before: Array
    kick: int = state(0)
    kicked_last: bool = state(False)
    reversals: int = state(-1)

    def is_current(self) -> bool:
        return self.reversals == self.tour.reversals

    def begin(self) -> None:
        """Kicks in a row count as one."""
        if not (self.kicked_last and self.is_current()):
            self.kick = self.kick % 2**30 + 1

    def note(self, city: int) -> None:
        """Call this before the city's edges change."""
        before = self.before
        if before[city, 0] != self.kick:
            before[city, 0] = self.kick
            before[city, 1], before[city, 2] = self.tour.next(city), self.tour.previous(city)

    def keep_up(self, kicked: bool) -> None:
        self.reversals, self.kicked_last = self.tour.reversals, kicked

    def is_old(self, city: int, neighbour: int) -> bool:
        before = self.before
        if not self.is_current() or before[city, 0] != self.kick:
            return False
        return bool(before[city, 2] == neighbour or (self.tour.symmetric and before[city, 1] == neighbour))


def changed_edges(scene: Scene) -> ChangedEdges:
    """The one that this worker's kicks and chains share."""
    tour = scene.solution
    shared: ChangedEdges = scene.team.shared(
        f"changed_edges {scene.teammate.index}",
        lambda: ChangedEdges(tour, np.zeros((len(tour.values), 3), np.int32)),
    )
    return shared
