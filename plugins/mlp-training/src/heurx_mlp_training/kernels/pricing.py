"""Prices a change of weights from cached signals, recomputing only what lies downstream of it."""

from heurx import Array, compiled, copy_into, state
from heurx_mlp_training.kernels.signals import Signals
from heurx_mlp_training.kernels.vectors import add_change, add_weighted
from heurx_mlp_training.kernels.wiring import Wiring

_ALL = -1


@compiled
class Pricing:
    """`current` belongs to the weights as they are, and `trial` to the change priced last."""

    wiring: Wiring
    current: Signals
    trial: Signals
    trial_weights: Array
    changed: int = state(_ALL)

    def loss_of(self, weights: Array) -> float:
        """Make these weights the current ones."""
        self.current.forward(weights, 1)
        return self.current.loss()

    def loss_after(self, weights: Array, first: int, steps: Array) -> float:
        """The loss if `steps` were added to the weights from `first` on."""
        neuron = self.wiring.neuron_of[first]
        if neuron == self.wiring.neuron_of[first + len(steps) - 1]:
            self.changed = neuron
            self.change_neuron(weights, first, steps)
        else:
            self.changed = _ALL
            copy_into(self.trial_weights, weights)
            for index in range(len(steps)):
                self.trial_weights[first + index] += steps[index]
            self.trial.forward(self.trial_weights, 1)
        return self.trial.loss()

    def change_neuron(self, weights: Array, first: int, steps: Array) -> None:
        wiring, current, trial = self.wiring, self.current, self.trial
        neuron = wiring.neuron_of[first]
        layer = wiring.layer_of[neuron]
        add_weighted(
            trial.sums[neuron], current.sums[neuron], steps, current.values[wiring.source_of(first) :]
        )
        trial.fire(neuron)
        if layer == wiring.last_layer():
            for other in wiring.units(layer):
                if other != neuron:
                    trial.take(current, other)
            return
        for follower in wiring.units(layer + 1):
            weight = weights[wiring.weight_between(neuron, follower)]
            new, old = trial.values[neuron], current.values[neuron]
            add_change(trial.sums[follower], current.sums[follower], weight, new, old)
            trial.fire(follower)
        if layer + 1 < wiring.last_layer():
            trial.forward(weights, layer + 2)

    def keep_trial(self) -> None:
        """Make the change priced last the current state."""
        layer = 0
        if self.changed != _ALL:
            layer = self.wiring.layer_of[self.changed]
            self.current.take(self.trial, self.changed)
        for later in range(layer + 1, len(self.wiring.sizes)):
            for neuron in self.wiring.units(later):
                self.current.take(self.trial, neuron)
