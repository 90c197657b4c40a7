"""Local search of a population's members."""

from typing import Protocol

from heurx import Array, Descent, Scene, compiled, descent


class Improvement(Protocol):
    def improve(self, row: Array) -> None:
        """Improve the run's solution, which is also in `row`, and leave the result in both."""


def new_improvement(scene: Scene) -> Improvement:
    return _LocalSearch(descent(scene, "local-search")) if scene.has("local-search") else NoImprovement()


@compiled
class NoImprovement:
    def improve(self, row: Array) -> None:
        pass


@compiled
class _LocalSearch:
    descent: Descent

    def improve(self, row: Array) -> None:
        self.descent.wake_all()
        self.descent.descend()
        self.descent.run.solution.store(row)
