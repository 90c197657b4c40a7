"""Local search of a population's members."""

from heurx import Array, Descent, Scene, compiled, descent


@compiled
class Improvement:
    def improve(self, row: Array) -> None:
        """Improve the run's solution, which is also in `row`, in both. This base leaves it as it is."""


@compiled
class _LocalSearch(Improvement):
    descent: Descent

    def improve(self, row: Array) -> None:
        self.descent.wake_all()
        self.descent.descend()
        self.descent.run.solution.store(row)


def new_improvement(scene: Scene) -> Improvement:
    return _LocalSearch(descent(scene, "local-search")) if scene.has("local-search") else Improvement()
