"""Greedy scores for GRASP: the last hidden layer grows one neuron at a time."""

import numpy as np

from heurx import Array, Rng, compiled, copy_into, helper, state
from heurx_mlp_training.data.dataset import Batch
from heurx_mlp_training.kernels.signals import Signals, signals_for
from heurx_mlp_training.kernels.vectors import kernel
from heurx_mlp_training.kernels.wiring import Wiring
from heurx_mlp_training.model.network import Network
from heurx_mlp_training.operators.random_weights import UniformWeights, uniform_weights

_CANDIDATES = 16
_SCALE = 2.0
_RIDGE = 1.0  # Keeps a neuron that hardly varies from getting huge outgoing weights.
_LOGIT_PER_PROBABILITY = 4.0  # At a probability of one half.


@compiled
class GreedyNeurons:
    """Candidates are random neurons, scored by how much of the residual each would explain, as in cascade
    correlation (Fahlman and Lebiere 1990). The one added gets least-squares weights to the outputs.
    """

    wiring: Wiring
    signals: Signals
    start: UniformWeights
    rng: Rng
    pool: Array
    residuals: Array
    base_residuals: Array
    base_biases: Array
    gain: float
    added: int = state(0)

    def begin(self, row: Array, rng: Rng) -> None:
        wiring, last = self.wiring, self.wiring.last_layer()
        self.start.construct(row, rng)
        self.signals.forward(row, 1)
        for output, neuron in enumerate(wiring.units(last)):
            row[wiring.bias_of(neuron)] = self.base_biases[output]
            copy_into(self.residuals[output], self.base_residuals[output])
        self.added = 0

    def candidates(self, row: Array, elements: Array, scores: Array) -> int:
        last = self.wiring.last_layer()
        if last == 1 or self.added == self.wiring.sizes[last - 1]:
            return 0
        count, limit = (
            min(len(self.pool), len(scores)),
            self.start.limits[self.wiring.bias_of(self.next_neuron())],
        )
        for candidate in range(count):
            for index in range(self.pool.shape[1]):
                self.pool[candidate, index] = self.rng.between(-limit, limit)
            elements[candidate], scores[candidate] = candidate, 0.0
            _, spread = self.try_out(row, candidate)
            for residual in range(len(self.residuals)):
                scores[candidate] -= self.covariation(residual) ** 2 / spread
        return count

    def add(self, row: Array, element: int) -> None:
        wiring, neuron = self.wiring, self.next_neuron()
        mean, spread = self.try_out(row, element)
        for output, follower in enumerate(wiring.units(wiring.last_layer())):
            slope = self.covariation(output) / spread
            row[wiring.weight_between(neuron, follower)] = self.gain * slope
            row[wiring.bias_of(follower)] -= self.gain * slope * mean
            _explain(self.residuals[output], self.signals.values[neuron], slope, mean)
        self.added += 1

    def next_neuron(self) -> int:
        return int(self.wiring.starts[self.wiring.last_layer() - 1]) + self.added

    @helper(inline=False)
    def try_out(self, row: Array, candidate: int) -> tuple[float, float]:
        """Put a candidate in place. Returns its mean value, and its sum of squares about that."""
        neuron, rows = self.next_neuron(), self.signals.rows
        copy_into(row[self.wiring.first_weight[neuron] :], self.pool[candidate])
        self.signals.recompute(neuron, row)
        values = self.signals.values[neuron][:rows]
        mean = _dot(values, self.signals.values[-1]) / rows  # The last unit is all ones.
        return mean, max(_dot(values, values) - rows * mean * mean, 0.0) + _RIDGE

    def covariation(self, output: int) -> float:
        return _dot(self.residuals[output], self.signals.values[self.next_neuron()])


def greedy_neurons(training: Batch, network: Network, wiring: Wiring, rng: Rng) -> GreedyNeurons:
    means = training.targets.mean(axis=0)
    residuals = np.ascontiguousarray((training.targets - means).T, np.float32)
    fits_targets_as_they_are = network.output == "linear" and network.loss == "squared-error"
    gain, middle = (1.0, 0.0) if fits_targets_as_they_are else (_LOGIT_PER_PROBABILITY, 0.5)
    pool = np.zeros((_CANDIDATES, network.sizes[max(-3, -len(network.sizes))] + 1))
    signals, start = signals_for(training, network, wiring), uniform_weights(wiring, _SCALE)
    return GreedyNeurons(
        wiring, signals, start, rng, pool, residuals.copy(), residuals, gain * (means - middle), gain
    )


@kernel
def _dot(first: Array, second: Array) -> float:
    total = np.float64(0)
    for row in range(len(first)):
        total += first[row] * second[row]
    return total


@kernel
def _explain(residuals: Array, values: Array, slope: float, mean: float) -> None:
    for row in range(len(residuals)):
        residuals[row] -= slope * (values[row] - mean)
