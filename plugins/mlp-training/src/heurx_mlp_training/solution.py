"""The network that a search works on. Operators need only `price` and `change`."""

import numpy as np

from heurx import Array, Solution, compiled, copy_into, helper, state
from heurx_mlp_training.data.dataset import Dataset
from heurx_mlp_training.kernels.pricing import Pricing
from heurx_mlp_training.kernels.signals import signals_for
from heurx_mlp_training.kernels.validator import Validator, new_validator
from heurx_mlp_training.kernels.wiring import Wiring, wire
from heurx_mlp_training.model.network import Network

_ROUNDING = 1e-7
_CHANGES_PER_WEIGHT = 16  # Between two rebuilds of the caches, which gather rounding error.


@compiled
class NetworkSolution(Solution):
    """`values` are the weights. The cost is `loss + penalty`, the penalty being sum(decay * weight ** 2)."""

    wiring: Wiring
    decay: Array
    pricing: Pricing
    validator: Validator
    priced_steps: Array
    loss: float = state(0.0)
    penalty: float = state(0.0)
    priced_first: int = state(0)
    priced_count: int = state(0)
    priced_loss: float = state(0.0)
    priced_penalty: float = state(0.0)
    changes_left: int = state(0)
    evaluations: int = state(0)

    @helper(inline=False)
    def price(self, first: int, steps: Array) -> float:
        """The delta of adding `steps` to the weights from `first` on; incremental within one neuron."""
        if not 0 <= first < first + len(steps) <= len(self.values):
            raise IndexError("the steps do not lie within the weights")
        if self.changes_left <= 0:
            self.rebuild()
        self.evaluations += 1
        self.priced_first, self.priced_count = first, len(steps)
        copy_into(self.priced_steps, steps)
        self.priced_loss = self.pricing.loss_after(self.values, first, self.priced_steps[: len(steps)])
        self.priced_penalty = self.penalty + _penalty_change(self.values[first:], self.decay[first:], steps)
        return (self.priced_loss - self.loss) + (self.priced_penalty - self.penalty)

    @helper(inline=False)
    def change(self, first: int, steps: Array) -> None:
        """Add `steps` to the weights from `first` on. If they were priced last, nothing is recomputed."""
        if not self.was_priced_last(first, steps):
            self.price(first, steps)
            self.evaluations -= 1
        for index in range(len(steps)):
            self.values[first + index] += steps[index]
        self.pricing.keep_trial()
        self.loss, self.penalty, self.priced_count = self.priced_loss, self.priced_penalty, 0
        self.changes_left -= 1
        self.cost = self.loss + self.penalty
        self.validate()

    def evaluate(self) -> float:
        self.evaluations += 1
        self.rebuild()
        self.validate()
        return self.loss + self.penalty

    def refresh(self) -> None:
        """The caches wait until they are needed, as many a loaded solution is only evaluated."""
        self.changes_left = self.priced_count = 0

    def tolerance(self) -> float:
        return _ROUNDING * abs(self.cost)

    @helper(inline=False)
    def rebuild(self) -> None:
        self.loss, self.penalty = self.pricing.loss_of(self.values), _penalty(self.values, self.decay)
        self.changes_left, self.priced_count = _CHANGES_PER_WEIGHT * len(self.values), 0

    def validate(self) -> None:
        if self.validator.is_due(self.evaluations, self.loss + self.penalty):
            self.validator.check(self.evaluations, self.loss + self.penalty, self.values, self.loss)

    def was_priced_last(self, first: int, steps: Array) -> bool:
        same = first == self.priced_first and 0 < len(steps) == self.priced_count
        for index in range(len(steps) if same else 0):
            same &= steps[index] == self.priced_steps[index]
        return same


def new_solution(dataset: Dataset, network: Network, decay: Array) -> NetworkSolution:
    wiring, count = wire(network), network.weight_count
    current, trial, held_out = (
        signals_for(batch, network, wiring)
        for batch in (dataset.training, dataset.training, dataset.validation.learnable())
    )
    pricing = Pricing(wiring, current, trial, np.zeros(count))
    return NetworkSolution(
        np.zeros(count), wiring, decay, pricing, new_validator(held_out, count), np.zeros(count)
    )


@helper(unchecked=True, fastmath=True)
def _penalty(weights: Array, decay: Array) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += decay[index] * weights[index] * weights[index]
    return total


@helper(unchecked=True, fastmath=True)
def _penalty_change(weights: Array, decay: Array, steps: Array) -> float:
    total = 0.0
    for index in range(len(steps)):
        total += decay[index] * steps[index] * (2 * weights[index] + steps[index])
    return total
