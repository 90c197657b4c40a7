from heurx import Scene, compiled, component, option


@component
class Linear:
    """Each cooling subtracts the step from the temperature."""

    step: float | None = option(None, "The amount; by default, many small steps.", above=0)

    def build(self, scene: Scene) -> "_Linear":
        return _Linear(self.step or 0.0)


@compiled
class _Linear:
    step: float

    def levels(self, initial: float, final: float) -> float:
        return (initial - final) / self.step if self.step else 0.0

    def temperature(self, initial: float, final: float, share: float) -> float:
        return max(0.0, initial - share * (initial - final))
