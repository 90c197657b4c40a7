"""The greedy packing, and packings near it."""

from heurx import Array, Construction, Rng, Scene, compiled, component, option, state

from ..solution.repair import Repair


@component
class Greedy:
    """Packs whatever still fits, in order of profit per unit of weight, with weights priced by the duals."""

    noise: float = option(
        0.0, "After the first packing, the chance of flipping each item of the core.", minimum=0, maximum=0.5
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
    is_first: bool = state(True)

    def construct(self, row: Array, rng: Rng) -> None:
        for item in range(len(row)):
            row[item] = self.favoured[item]
        if not self.is_first:
            for item in self.core:
                row[item] ^= rng.unit() < self.noise
        self.is_first = False
        self.mender.mend(row)
