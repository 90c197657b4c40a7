import math

from heurx import Scene, compiled, component, option


@component
class Logarithmic:
    """After k coolings the temperature is T0 / (1 + c ln(1 + k)), after Geman and Geman (1984).

    The constant c is such that the last cooling reaches the final temperature.
    """

    coolings: int = option(1000, "How many there are.", minimum=1, tune=(10, 10**5), log=True)

    def build(self, scene: Scene) -> "_Logarithmic":
        return _Logarithmic(self.coolings)


@compiled
class _Logarithmic:
    coolings: float

    def levels(self, initial: float, final: float) -> float:
        return self.coolings

    def temperature(self, initial: float, final: float, share: float) -> float:
        constant = (initial / final - 1.0) / math.log1p(self.coolings)
        return initial / (1.0 + constant * math.log1p(share * self.coolings))
