"""A weight for each element of each rule, which sets itself."""

from heurx import Array, Scene, compiled

from .solution import Priced

HEAVY = 100.0
"""Fixed weights are this many times the balanced ones."""
_HIGHEST = 1e6
_RELAXING = 1.003
_OFTEN_MENDED, _LATENESS = 2, 6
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

    The walk is to keep crossing the boundary where optima lie (strategic oscillation; Glover 1977). Weights
    fall ever more slowly, so that it ends on the feasible side. An element that keeps being mended is no
    obstacle, so its weight rises only near the end.
    """

    solution: Priced
    balanced: Array
    rise: float
    fall: float
    lowest: float
    adaptive: bool

    def review(self, progress: float, haste: float) -> None:
        solution, real, whole = self.solution, self.solution.state.real, self.solution.state.whole
        fall, relaxing = self.fall ** (1.0 - progress), _RELAXING ** (1.0 - progress)
        rise, gentle_rise = self.rise**haste, self.rise ** (haste * progress**_LATENESS)
        for element in range(len(solution.rules) if self.adaptive else 0):
            address, balanced = solution.rules[element], self.balanced[element]
            weight = real[address + 1]
            if solution.was_feasible:
                weight = max(weight / fall, self.lowest * balanced)
            elif real[address] > 0:
                weight *= gentle_rise if whole[address + 3] >= _OFTEN_MENDED else rise
            elif weight > balanced:
                weight /= relaxing
            real[address + 1], whole[address + 3] = min(weight, _HIGHEST * balanced), 0
        solution.was_feasible = False
