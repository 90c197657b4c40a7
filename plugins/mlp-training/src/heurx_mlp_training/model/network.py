"""The shape of a network, and its outputs and loss in double precision.

Every figure that heurx reports comes from here, and none from the search's single-precision caches.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx_mlp_training.model.inputs import Matrix

Activation: TypeAlias = Literal["relu", "tanh", "sigmoid", "step"]
Output: TypeAlias = Literal["linear", "sigmoid", "step"]
Loss: TypeAlias = Literal["cross-entropy", "squared-error", "classification-error"]
Weights: TypeAlias = NDArray[np.float64]

_FUNCTIONS: dict[str, Callable[[Matrix], Matrix]] = {
    "linear": lambda sums: sums,
    "relu": lambda sums: np.maximum(sums, 0),
    "tanh": np.tanh,
    "sigmoid": lambda sums: 0.5 + 0.5 * np.tanh(0.5 * sums),
    "step": lambda sums: (sums > 0).astype(np.float64),
}
_BATCH_CELLS = 2**22


@attrs.frozen
class Network:
    """`sizes` runs from inputs to outputs. Weights go neuron by neuron, each neuron's bias last."""

    sizes: tuple[int, ...]
    activation: Activation
    output: Output
    loss: Loss

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * neurons for inputs, neurons in pairwise(self.sizes))

    @property
    def functions(self) -> list[str]:
        """The function of each layer after the inputs."""
        return [*[self.activation] * (len(self.sizes) - 2), self.output]

    @property
    def threshold(self) -> float:
        """A single output above this means the second of two classes."""
        return 0.0 if self.output == "linear" and self.loss != "squared-error" else 0.5

    def layers(self, weights: Weights) -> list[Matrix]:
        """Views of the weights: for each layer a matrix with a row for each neuron."""
        shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.sizes)]
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        return [part.reshape(shape) for part, shape in zip(np.split(weights, ends[:-1]), shapes, strict=True)]

    def outputs(self, weights: Weights, inputs: Matrix) -> Matrix:
        batches = np.array_split(inputs, len(inputs) * max(self.sizes) // _BATCH_CELLS + 1)
        return np.concatenate([self._forward(self.layers(weights), batch) for batch in batches])

    def classes(self, outputs: Matrix) -> NDArray[Any]:
        """The index of each row's class. Of equal outputs, the first wins."""
        return self._scores(outputs).argmax(axis=1)  # type: ignore[no-any-return]

    def probabilities(self, outputs: Matrix) -> Matrix:
        """A column for each class. They are calibrated only if the loss is cross-entropy."""
        scores = self._scores(outputs)
        if self.threshold:
            shares = scores - np.minimum(scores.min(axis=1, keepdims=True), 0) + 1e-12
        else:
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    def total_loss(self, outputs: Matrix, targets: Matrix) -> float:
        """The sum over the rows; for the classification error, their percentage."""
        return float(self.row_losses(outputs, targets).sum())

    def row_losses(self, outputs: Matrix, targets: Matrix) -> Any:
        if self.loss == "squared-error":
            return np.square(outputs - targets).sum(axis=1)
        if self.loss == "classification-error":
            return 100 / len(targets) * self.misclassified(outputs, targets)
        return np.logaddexp.reduce(self._scores(outputs), axis=1) - (outputs * targets).sum(axis=1)

    def misclassified(self, outputs: Matrix, targets: Matrix) -> Any:
        """A row of a class that the network has no output for, marked NaN, is always an error."""
        if outputs.shape[1] == 1:
            targets = np.column_stack([1 - targets, targets])
        return targets[np.arange(len(targets)), self.classes(outputs)] != 1

    def _scores(self, outputs: Matrix) -> Matrix:
        return (
            np.column_stack([2 * self.threshold * (1 - outputs), outputs]) if self.sizes[-1] == 1 else outputs
        )

    def _forward(self, layers: list[Matrix], signals: Matrix) -> Matrix:
        for layer, function in zip(layers, self.functions, strict=True):
            signals = _FUNCTIONS[function](signals @ layer[:, :-1].T + layer[:, -1])
        return signals
