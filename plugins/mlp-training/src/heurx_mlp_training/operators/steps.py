"""Step sizes that adapt, and what tabu search remembers of a step."""

import numpy as np

from heurx import Array, compiled, helper, state, success_rule
from heurx_mlp_training.instance import MlpInstance

STEP_HELP = "The n of U[-n, +n]. By default it adapts during the run."
SUCCESS_HELP = "The share of moves that an adapting step aims to have accepted or not worsening."
_SMALLEST, _LARGEST = 1e-5, 4.0
_LEARNING_RATE = 0.1


@compiled
class StepSizes:
    """A size for each group of weights, which grows when its move succeeds and shrinks when it fails.

    A move is judged when the next one is drawn, so pricing it twice, or never, does no harm.
    """

    sizes: Array
    success_rate: float
    speed: float
    limits: Array
    drawn: int = state(0)
    factor: float = state(1.0)

    def draw(self, group: int) -> float:
        if self.factor != 1.0:
            self.sizes[self.drawn] = min(max(self.sizes[self.drawn] * self.factor, _SMALLEST), _LARGEST)
        self.drawn, self.factor = group, 1.0
        return float(self.sizes[group])

    def judge(self, group: int, succeeded: bool) -> None:
        if group == self.drawn:
            self.factor = success_rule(succeeded, self.success_rate, self.speed)

    def confined(self, weight: int, value: float, step: float) -> float:
        """The step, turned round if it would lead further beyond the weight's limit."""
        return -step if abs(value + step) > self.limits[weight] and value * step > 0 else step


def step_sizes(instance: MlpInstance, counts: Array, fixed: float | None, success_rate: float) -> StepSizes:
    """For groups with these counts of weights."""
    if fixed is not None:
        return StepSizes(np.full(len(counts), fixed), 0.0, 0.0, np.full(instance.encoding.size, np.inf))
    return StepSizes(0.3 / np.sqrt(counts), success_rate, _LEARNING_RATE, _limits(instance))


def _limits(instance: MlpInstance) -> Array:
    """Where only signs count, weights would drift until no step could change a sign any more."""
    network, limits = instance.network, np.full(instance.encoding.size, np.inf)
    for layer, function in zip(network.layers(limits), network.functions, strict=True):
        if function == "step" or network.loss == "classification-error":
            layer[:] = _LARGEST
    return limits


@helper
def direction(weight: int, step: float) -> int:
    """The attribute "this weight went down" or "went up". A step drops the opposite of what it adds.

    A real value never comes back exactly, so what is made tabu is turning a weight back.
    """
    return 2 * weight + (step > 0)
