from heurx import Change, Rng, Scene, compiled, component


@component
class NoMemory:
    """Makes nothing tabu: the control that shows what a memory is worth."""

    def build(self, scene: Scene) -> "_Nothing":
        return _Nothing()


@compiled
class _Nothing:
    def expiry(self, change: Change) -> int:
        return 0

    def record(self, change: Change, iteration: int, rng: Rng) -> None:
        pass

    def clear(self) -> None:
        pass
