"""Blend crossover, BLX-alpha (Eshelman and Schaffer 1993)."""

import numpy as np

from heurx import Array, Crossover, Rng, Scene, compiled, component, option


@component
class Blend:
    """Each gene is drawn from the range between the parents', widened at both ends and cut at the bounds."""

    alpha: float = option(
        0.5, "How far each end is widened, as a share of the range.", minimum=0, maximum=10, tune=(0.0, 0.8)
    )

    def build(self, scene: Scene) -> Crossover:
        encoding = scene.instance.encoding
        # Even without bounds, a gene must stay finite.
        largest = float(np.finfo(encoding.dtype).max) / 100
        return _Blend(self.alpha, np.maximum(encoding.low, -largest), np.minimum(encoding.high, largest))


@compiled
class _Blend:
    alpha: float
    low: Array
    high: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        for index in range(len(child)):
            gene = first[index] + rng.between(-self.alpha, 1 + self.alpha) * (second[index] - first[index])
            child[index] = min(max(gene, self.low[index]), self.high[index])
