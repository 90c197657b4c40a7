"""Greedy scores, for GRASP."""

from heurx import Array, Rng, compiled, copy_into, state

from ..model.model import Model
from ..solution.repair import Repair


@compiled
class CoreScores:
    """Items before the core are packed from the start, and those after it fill what room it leaves.

    The candidates are the core's items that still fit, scored by priced weight per unit of profit.
    """

    mender: Repair
    core: Array
    costliness: Array
    settled: Array
    settled_room: Array
    room: Array
    open_items: Array
    open_count: int = state(0)

    def begin(self, row: Array, rng: Rng) -> None:
        copy_into(row, self.settled)
        copy_into(self.room, self.settled_room)
        copy_into(self.open_items, self.core)
        self.open_count = len(self.core)

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        count = 0
        for item in self.open_items[: self.open_count]:
            if not row[item] and self.mender.loads.fits(item, self.room):
                self.open_items[count] = elements[count] = item
                scores[count] = self.costliness[item]
                count += 1
        self.open_count = count
        if count == 0:
            self.mender.fill(row, self.mender.order, self.room)
        return count

    def add(self, row: Array, element: int) -> None:
        row[element] = 1
        self.mender.loads.put(element, self.room)


def core_scores(model: Model, mender: Repair) -> CoreScores:
    settled = model.favoured.astype("int8")
    settled[model.core] = 0
    room = model.capacities - model.weights_by_constraint @ settled
    return CoreScores(
        mender, model.core, model.costliness, settled[:-1], room, room.copy(), model.core.copy()
    )
