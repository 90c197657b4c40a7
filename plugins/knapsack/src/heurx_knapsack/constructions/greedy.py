"""The greedy packing, and packings near it."""

from heurx import Array, Construction, Rng, Scene, compiled, component, option

from ..solution.repair import Repair


@component
class Greedy:
    """Packs whatever still fits, in order of profit per unit of weight, with weights priced by the duals."""

    noise: float = option(
        0.0, "The highest chance that an item of the core is flipped before a repair.", minimum=0, maximum=0.5
    )

    def build(self, scene: Scene) -> Construction:
        model = scene.instance.model
        return _Greedy(scene.solution.mender, model.favoured, model.core, self.noise)


@compiled
class _Greedy:
    mender: Repair
    favoured: Array
    core: Array
    noise: float

    def construct(self, row: Array, rng: Rng) -> None:
        for item in range(len(row)):
            row[item] = self.favoured[item]
        # A population then has members at every distance from the greedy packing, and often that one.
        chance = self.noise * rng.unit() ** 2
        for item in self.core:
            row[item] ^= rng.unit() < chance
        self.mender.mend(row)
