"""Defaults: rules of size and structure, chosen by validation error alone."""

from typing import Any

from heurx_mlp_training.data.dataset import Dataset
from heurx_mlp_training.model.network import Network

HIDDEN = (16,)
RECOMMENDED = ("sa", "tabu", "hill-climbing")

_DECAY = {"cross-entropy": 0.1, "squared-error": 0.05, "classification-error": 0.0}
_ROWS_FOR_FULL_DECAY = 100


def default_decay(dataset: Dataset, network: Network) -> float:
    """A few rows, such as a truth table, would be outweighed by the full decay."""
    return _DECAY[network.loss] * min(1.0, len(dataset.training) / _ROWS_FOR_FULL_DECAY) ** 2


def search_defaults(search: str, dataset: Dataset, network: Network) -> dict[str, Any]:
    defaults: dict[str, Any] = {"neighbourhood": "one-weight", "construction": "random"}
    if search == "sa":
        defaults |= {"search.initial_temperature": 0.3, "search.final_temperature": 0.003}
    return defaults
