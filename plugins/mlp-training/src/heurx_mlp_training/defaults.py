"""Defaults: rules of size and structure, chosen by validation error and training cost, never test error."""

from typing import Any

from heurx_mlp_training.data.dataset import Dataset
from heurx_mlp_training.model.network import Network

HIDDEN = (16,)
RECOMMENDED = ("sa", "tabu", "hill-climbing")

_DECAY = {"cross-entropy": 0.08, "squared-error": 0.04, "classification-error": 0.0}
_REGRESSION_DECAY = 0.02
_ROWS_FOR_FULL_DECAY = 100


def default_decay(dataset: Dataset, network: Network) -> float:
    """A few rows, such as a truth table, would be outweighed by the full decay."""
    full = _DECAY[network.loss] if dataset.is_classification else _REGRESSION_DECAY
    return full * min(1.0, len(dataset.training) / _ROWS_FOR_FULL_DECAY) ** 2


def search_defaults(search: str, dataset: Dataset, network: Network) -> dict[str, Any]:
    own: dict[str, dict[str, Any]] = {
        "sa": _temperatures(dataset, network),
        "tabu": {"search.samples": 8},
        "ga": {"crossover": "blend"},
        "grasp": {"construction": "grasp"},
        "ils": {"perturbation": "one-neuron", "perturbation.step": 1.0, "search.strength": 1},
    }
    return {"neighbourhood": "one-weight", "construction": "random", **own.get(search, {})}


def _temperatures(dataset: Dataset, network: Network) -> dict[str, float]:
    """In units of one row's loss. Moves cannot calibrate them, since their steps adapt to the temperature."""
    row = 100 / len(dataset.training) if network.loss == "classification-error" else 1.0
    counts_errors = network.loss == "classification-error" or network.output == "step"
    return {"search.initial_temperature": 0.3 * row, "search.cooling_range": 10 if counts_errors else 300}
