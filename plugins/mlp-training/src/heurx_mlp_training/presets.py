"""What suits each search on a network, chosen by validation error and training cost, never test error."""

from collections.abc import Iterator

from heurx import Budget, Preset
from heurx_mlp_training.instance import MlpInstance

_NAME = "networks"
_KICKS = {"perturbation": "one-neuron", "perturbation.step": 1.0, "search.strength": 1}


def default(instance: MlpInstance, budget: Budget) -> Iterator[Preset]:
    yield Preset(_NAME, {"neighbourhood": "one-weight"})
    yield Preset(f"annealing on {_NAME}", _temperatures(instance), "sa")
    yield Preset(f"tabu search on {_NAME}", {"search.samples": 8}, "tabu")
    yield Preset(f"iterated local search on {_NAME}", _KICKS, "ils")


def textbook(instance: MlpInstance, budget: Budget) -> Iterator[Preset]:
    yield Preset("textbook", {"neighbourhood": "all-weights", "all-weights.step": 0.1})


def _temperatures(instance: MlpInstance) -> dict[str, float]:
    """In units of one row's loss. Moves cannot calibrate them, since their steps adapt to the temperature."""
    network = instance.network
    row = 100 / len(instance.dataset.training) if network.loss == "classification-error" else 1.0
    counts_errors = network.loss == "classification-error" or network.output == "step"
    return {"search.initial_temperature": 0.3 * row, "search.cooling_range": 10 if counts_errors else 300}
