"""A weight for each element of each rule, which sets itself."""

from heurx import Array, Scene, compiled

from .solution import Priced

HEAVY = 100.0
"""Fixed weights are this many times the balanced ones."""
_HIGHEST = 1e6
_RELAXING = 1.002
# Other searches compare costs from long ago, or descend until nothing improves; both need fixed weights.
_SINGLE_WALKS = ("sa", "tabu", "hill-climbing")


def weights_for(scene: Scene, rise: float, fall: float, lowest: float) -> "Weights":
    solution, balanced = scene.solution, scene.instance.engine.scales.weights
    adaptive = getattr(scene.stage.roles["search"][0].component, "kind", None) in _SINGLE_WALKS

    def begin() -> None:
        solution.state.real[solution.rules + 1] = balanced * (1.0 if adaptive else HEAVY)
        solution.stale, solution.bound = True, float("inf")

    scene.on_begin(begin)
    return Weights(solution, balanced, rise, fall, lowest, adaptive)


@compiled(unchecked=True)
class Weights:
    """At its `balanced` weight, a typical violation costs as much as a typical move changes the objective.

    The walk is to keep crossing the boundary where optima lie (strategic oscillation; Glover 1977).
    """

    solution: Priced
    balanced: Array
    rise: float
    fall: float
    lowest: float
    adaptive: bool

    def review(self) -> None:
        solution, real = self.solution, self.solution.state.real
        for element in range(len(solution.rules) if self.adaptive else 0):
            address, balanced = solution.rules[element], self.balanced[element]
            weight = real[address + 1]
            if real[address] > 0:
                weight = min(weight * self.rise, _HIGHEST * balanced)
            elif solution.was_feasible:
                weight = max(weight / self.fall, self.lowest * balanced)
            elif weight > balanced:
                weight /= _RELAXING
            real[address + 1] = weight
        solution.was_feasible = False
