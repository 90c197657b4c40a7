import math

from heurx import Scene, compiled, component, option


@component
class Geometric:
    """Each cooling multiplies the temperature by the rate."""

    rate: float | None = option(
        None, "The factor; by default, many small steps.", above=0, below=1, tune=(0.8, 0.999)
    )

    def build(self, scene: Scene) -> "_Geometric":
        return _Geometric(self.rate or 0.0)


@compiled
class _Geometric:
    rate: float

    def levels(self, initial: float, final: float) -> float:
        return math.log(final / initial) / math.log(self.rate) if self.rate else 0.0

    def temperature(self, initial: float, final: float, share: float) -> float:
        return initial * math.exp(share * math.log(final / initial))
