"""The problem: its options, and what they come to on a set of examples."""

import os
from pathlib import Path
from typing import ClassVar

from heurx import InputError, component, generator_named, option
from heurx_mlp_training.data.dataset import DataOptions, Dataset, load_dataset
from heurx_mlp_training.data.generated import GENERATORS
from heurx_mlp_training.defaults import HIDDEN, default_decay
from heurx_mlp_training.instance import MlpInstance
from heurx_mlp_training.limits import check_network
from heurx_mlp_training.model.network import Activation, Loss, Network, Output

_BUILT_IN = "spirals:900"


@component
class MlpTraining(DataOptions):
    """Finds the weights and biases of a multilayer perceptron, for classification or regression.

    The objective is the loss on the training rows plus weight decay. The validation rows choose which
    network is returned, and the test rows are only reported on. An instance is a table, a Proben1 file,
    a pair `(inputs, targets)`, or `spirals:ROWS`.
    """

    for_checks: ClassVar[str] = "spirals:16,arms=2"

    hidden: tuple[int, ...] = option(HIDDEN, "The size of each hidden layer; empty for none.", minimum=1)
    activation: Activation = option("tanh", "The function of the hidden units.")
    output: Output = option("linear", "The function of the output units.")
    loss: Loss | None = option(None, "By default cross-entropy where it applies, else squared-error.")
    weight_decay: float | None = option(
        None, "The cost of a squared weight, times the number of its neuron's inputs.", minimum=0, maximum=1e6
    )
    early_stopping: bool = option(True, "Return the network that validates best, not the cheapest.")

    def load(self, source: object) -> MlpInstance:
        source = _BUILT_IN if source is None else source
        name = Path(source).name if isinstance(source, str | os.PathLike) else "the data"
        generator = generator_named(source, GENERATORS)
        dataset = load_dataset(generator.examples() if generator else source, self)
        network = self._network(dataset)
        check_network(network.sizes, network.weight_count, sum(map(len, dataset.sets.values())))
        decay = default_decay(dataset, network) if self.weight_decay is None else self.weight_decay
        return MlpInstance(name, dataset, network, decay, self.early_stopping)

    def _network(self, dataset: Dataset) -> Network:
        coding, is_classification = dataset.coding, dataset.is_classification
        is_linear = self.output == "linear"
        loss = self.loss or ("cross-entropy" if is_classification and is_linear else "squared-error")
        if not is_classification and not (loss == "squared-error" and is_linear):
            raise InputError(
                f"regression takes squared-error and linear outputs, not {loss} and {self.output} ones",
                "leave out the options loss and output, or set the option task to classification",
            )
        if loss == "cross-entropy" and not is_linear:
            raise InputError(
                f"cross-entropy applies its own softmax, so the outputs cannot be {self.output}",
                "leave out the option output, or choose another loss",
            )
        return Network((coding.width, *self.hidden, coding.target.width), self.activation, self.output, loss)
