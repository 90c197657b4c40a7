from heurx import Scene, compiled, component, option


@component
class LundyMees:
    """Each cooling takes T to T / (1 + beta T) (Lundy and Mees 1986)."""

    beta: float | None = option(None, "The constant; by default, many small steps.", above=0)

    def build(self, scene: Scene) -> "_LundyMees":
        return _LundyMees(self.beta or 0.0)


@compiled
class _LundyMees:
    beta: float

    def levels(self, initial: float, final: float) -> float:
        return (1.0 / final - 1.0 / initial) / self.beta if self.beta else 0.0

    def temperature(self, initial: float, final: float, share: float) -> float:
        return initial / (1.0 + share * (initial / final - 1.0))
