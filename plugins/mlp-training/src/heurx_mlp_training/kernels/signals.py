"""What every unit of a network holds for every row of one set."""

import numpy as np

from heurx import Array, compiled, helper
from heurx_mlp_training.data.dataset import Batch
from heurx_mlp_training.kernels.losses import (
    CROSS_ENTROPY,
    LOSSES,
    SQUARED_ERROR,
    binary_cross_entropy,
    binary_errors,
    class_errors,
    softmax_cross_entropy,
    squared_error,
)
from heurx_mlp_training.kernels.vectors import LINEAR, activate, add_weighted, copy_rows
from heurx_mlp_training.kernels.wiring import Wiring
from heurx_mlp_training.model.network import Network

_CACHE_LINE = 64
_LANES = _CACHE_LINE // 4


@compiled
class Signals:
    """`sums[unit, row]` goes into a unit's activation and `values[unit, row]` comes out; a linear output is
    its sum. Lines are padded beyond `rows` to whole vectors.
    """

    wiring: Wiring
    sums: Array
    values: Array
    targets: Array
    scratch: Array
    rows: int
    loss_kind: int
    threshold: float

    @helper(inline=False)
    def forward(self, weights: Array, first_layer: int) -> None:
        """Recompute this layer and all after it."""
        for layer in range(first_layer, len(self.wiring.sizes)):
            for neuron in self.wiring.units(layer):
                self.recompute(neuron, weights)

    def recompute(self, neuron: int, weights: Array) -> None:
        first, zeros = self.wiring.first_weight[neuron], self.sums[0]  # An input's sums stay 0.
        incoming = weights[first : first + self.wiring.weight_count(neuron)]
        add_weighted(self.sums[neuron], zeros, incoming, self.values[self.wiring.source_of(first) :])
        self.fire(neuron)

    def fire(self, neuron: int) -> None:
        function = self.wiring.functions[self.wiring.layer_of[neuron]]
        if function != LINEAR:
            activate(function, self.values[neuron], self.sums[neuron])

    def take(self, other: "Signals", neuron: int) -> None:
        copy_rows(self.sums[neuron], other.sums[neuron])
        if self.wiring.functions[self.wiring.layer_of[neuron]] != LINEAR:
            copy_rows(self.values[neuron], other.values[neuron])

    @helper(inline=False)
    def loss(self) -> float:
        last = self.wiring.last_layer()
        lines = self.sums if self.wiring.functions[last] == LINEAR else self.values
        outputs, targets, rows = lines[self.wiring.starts[last] : -1], self.targets, self.rows
        if self.loss_kind == SQUARED_ERROR:
            return squared_error(outputs, targets, rows)
        if self.loss_kind == CROSS_ENTROPY:
            if len(outputs) == 1:
                return binary_cross_entropy(outputs[0], targets[0], rows)
            return softmax_cross_entropy(outputs, targets, rows, self.scratch[0], self.scratch[1])
        if len(outputs) == 1:
            return 100 / rows * binary_errors(outputs[0], targets[0], rows, self.threshold)
        return 100 / rows * class_errors(outputs, targets, rows, self.scratch[0], self.scratch[1])


def signals_for(batch: Batch, network: Network, wiring: Wiring) -> Signals:
    rows, units = len(batch), len(wiring.layer_of)
    sums, values, targets, scratch = (_lines(count, rows) for count in (units, units, network.sizes[-1], 2))
    values[: network.sizes[0], :rows] = batch.inputs.T
    values[wiring.starts + wiring.sizes] = 1
    targets[:, :rows] = batch.targets.T
    return Signals(wiring, sums, values, targets, scratch, rows, LOSSES[network.loss], network.threshold)


def _lines(count: int, rows: int) -> Array:
    """Zeros, with each line starting on a cache line, so that no vector straddles two."""
    length = -(-rows // _LANES) * _LANES
    memory = np.zeros(count * length + _LANES, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + count * length].reshape(count, length)
