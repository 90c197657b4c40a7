"""Where each unit and weight of a network stands."""

import numpy as np

from heurx import Array, compiled
from heurx_mlp_training.kernels.vectors import FUNCTIONS
from heurx_mlp_training.model.network import Network


@compiled
class Wiring:
    """Layer 0 is the inputs. Units are numbered layer by layer, and each layer ends in a unit that is
    always 1, so a bias is a weight like any other. A neuron is a unit with weights.
    """

    sizes: Array
    starts: Array
    functions: Array
    layer_of: Array
    first_weight: Array
    neuron_of: Array
    neurons: Array

    def last_layer(self) -> int:
        return len(self.sizes) - 1

    def units(self, layer: int) -> range:
        return range(self.starts[layer], self.starts[layer] + self.sizes[layer])

    def weight_count(self, neuron: int) -> int:
        """How many weights lead into a neuron, its bias included."""
        return int(self.sizes[self.layer_of[neuron] - 1]) + 1

    def bias_of(self, neuron: int) -> int:
        return int(self.first_weight[neuron]) + self.weight_count(neuron) - 1

    def source_of(self, weight: int) -> int:
        neuron = self.neuron_of[weight]
        return int(self.starts[self.layer_of[neuron] - 1] + weight - self.first_weight[neuron])

    def weight_between(self, source: int, neuron: int) -> int:
        return int(self.first_weight[neuron] + source - self.starts[self.layer_of[source]])


def wire(network: Network) -> Wiring:
    sizes = np.array(network.sizes)
    starts = np.cumsum(sizes + 1) - (sizes + 1)
    layer_of = np.repeat(np.arange(len(sizes)), sizes + 1)
    units = np.arange(len(layer_of))
    is_neuron = (layer_of > 0) & (units < (starts + sizes)[layer_of])
    counts = np.where(is_neuron, sizes[layer_of - 1] + 1, 0)
    functions = np.array([FUNCTIONS[name] for name in ("linear", *network.functions)])
    first_weight = np.cumsum(counts) - counts
    return Wiring(
        sizes, starts, functions, layer_of, first_weight, np.repeat(units, counts), units[is_neuron]
    )
