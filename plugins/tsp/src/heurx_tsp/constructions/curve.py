"""The tour along a space-filling curve (Platzman and Bartholdi 1989)."""

from typing import TYPE_CHECKING

from heurx import Scene, component

from .ready import Ready

if TYPE_CHECKING:
    from ..problem import TspInstance


@component
class SpaceFillingCurve:
    """Visits the cities along Hilbert's curve: some 40% too long, but ready at once at any size."""

    def refusal(self, instance: "TspInstance") -> str | None:
        return "it needs coordinates" if instance.cities.points is None else None

    def build(self, scene: Scene) -> Ready:
        return Ready(scene.solution, scene.instance.curve)
