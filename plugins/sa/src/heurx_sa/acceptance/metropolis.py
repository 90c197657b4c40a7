import math
from collections.abc import Mapping
from typing import ClassVar

from heurx import Rng, Scene, compiled, component, in_python

# exp(-37) is below the smallest draw, so no draw is spent on a move that is dearer still.
_HOPELESS = 37.0


@component
class Metropolis:
    """Accepts a dearer neighbour when a uniform draw u <= exp(-delta / T) (Kirkpatrick et al. 1983)."""

    roles: ClassVar[Mapping[str, str]] = {"cooling": "geometric"}

    def build(self, scene: Scene) -> "_Metropolis":
        return _Metropolis()


@compiled
class _Metropolis:
    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        if delta <= 0:
            return True
        if delta >= _HOPELESS * temperature:
            return False
        draw, x = rng.unit(), delta / temperature
        # The start of exp's series settles most draws without calling it.
        return draw * (1.0 + x * (1.0 + x * (0.5 + x / 6.0))) <= 1.0 and draw <= math.exp(-x)

    @in_python
    def probability(self, delta: float, temperature: float) -> float:
        """For recorded steps."""
        return (
            1.0 if delta <= 0 else 0.0 if delta >= _HOPELESS * temperature else math.exp(-delta / temperature)
        )
