"""Early stopping: of the networks that lowered the training cost, keeps the one that validates best."""

import math

import numpy as np

from heurx import Array, compiled, copy_into, helper, state
from heurx_mlp_training.kernels.signals import Signals

# Checks grow this much rarer each time, which bounds both their cost and the curve's length.
_SPACING = 1.04
_MOST_CHECKS = math.ceil(math.log(2**63, _SPACING))
_EARLY_EVALUATIONS_PER_WEIGHT, _EARLY_HANDICAP = 100, 1.1


@compiled
class Validator:
    """A row of `curve` holds the evaluations so far, the training loss and the validation loss."""

    signals: Signals
    chosen: Array
    curve: Array
    checks: int = state(0)
    next_check: int = state(0)
    checked_cost: float = state(math.inf)
    chosen_score: float = state(math.inf)
    chosen_at: int = state(0)

    def is_due(self, evaluations: int, cost: float) -> bool:
        return evaluations >= self.next_check and cost < self.checked_cost

    @helper(inline=False)
    def check(self, evaluations: int, cost: float, weights: Array, training_loss: float) -> None:
        self.signals.forward(weights, 1)
        loss = self.signals.loss() if self.signals.rows else 0.0
        score = loss * handicap(evaluations, len(weights))
        if score <= self.chosen_score:
            self.chosen_score, self.chosen_at = score, evaluations
            copy_into(self.chosen, weights)
        point = self.curve[self.checks]
        point[0], point[1], point[2] = evaluations, training_loss, loss
        self.checks += 1
        self.checked_cost, self.next_check = cost, int(_SPACING * evaluations) + len(weights) // 8 + 1


@helper
def handicap(evaluations: int, weights: int) -> float:
    """Early networks are many and noisy, so one often validates well by luck. It must win clearly."""
    return _EARLY_HANDICAP if evaluations < _EARLY_EVALUATIONS_PER_WEIGHT * weights else 1.0


def new_validator(signals: Signals, weights: int) -> Validator:
    return Validator(signals, np.zeros(weights), np.zeros((_MOST_CHECKS, 3)))
