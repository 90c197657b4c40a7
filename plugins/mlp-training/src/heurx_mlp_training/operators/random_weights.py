"""Random starting weights."""

import numpy as np

from heurx import Array, Construction, Rng, Scene, compiled, component, option
from heurx_mlp_training.kernels.wiring import Wiring


@component
class RandomWeights:
    """Each weight is U[-n, +n], with n = scale / sqrt(the number of weights into its neuron)."""

    scale: float = option(
        1.0, "How large the weights start.", minimum=0, maximum=1e3, tune=(0.1, 5.0), log=True
    )

    def build(self, scene: Scene) -> Construction:
        return uniform_weights(scene.solution.wiring, self.scale)


@compiled
class UniformWeights:
    limits: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for weight in range(len(row)):
            row[weight] = self.limits[weight] * rng.between(-1.0, 1.0)


def uniform_weights(wiring: Wiring, scale: float) -> UniformWeights:
    return UniformWeights(scale / np.sqrt(np.bincount(wiring.neuron_of)[wiring.neuron_of]))
