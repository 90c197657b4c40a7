"""A random packing that fits."""

from heurx import Array, Construction, Rng, Scene, compiled, component, copy_into

from ..solution.repair import Repair


@component
class RandomPacking:
    """Packs whatever still fits, in a random order."""

    def build(self, scene: Scene) -> Construction:
        model = scene.instance.model
        return _Random(scene.solution.mender, model.order.copy(), model.capacities.copy())


@compiled
class _Random:
    mender: Repair
    items: Array
    room: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for item in range(len(row)):
            row[item] = 0
        copy_into(self.items, self.mender.order)
        rng.shuffle(self.items)
        copy_into(self.room, self.mender.loads.capacities)
        self.mender.fill(row, self.items, self.room)
