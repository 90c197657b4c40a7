"""Defaults: rules of size and structure, chosen by validation error and training cost, never test error."""

from heurx_mlp_training.data.dataset import Dataset
from heurx_mlp_training.model.network import Network

HIDDEN = (16,)

_DECAY = {"cross-entropy": 0.08, "squared-error": 0.04, "classification-error": 0.0}
_REGRESSION_DECAY = 0.02
_ROWS_FOR_FULL_DECAY = 100


def default_decay(dataset: Dataset, network: Network) -> float:
    """A few rows, such as a truth table, would be outweighed by the full decay."""
    full = _DECAY[network.loss] if dataset.is_classification else _REGRESSION_DECAY
    return full * min(1.0, len(dataset.training) / _ROWS_FOR_FULL_DECAY) ** 2
