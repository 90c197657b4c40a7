"""A network to be trained on a set of examples."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import attrs
import numpy as np

from heurx import (
    Array,
    Assessment,
    GreedyScores,
    InputError,
    Instance,
    Reals,
    Scene,
    Solution,
    checksum_of,
)
from heurx_mlp_training.data.dataset import Batch, Dataset
from heurx_mlp_training.kernels.validator import handicap
from heurx_mlp_training.model.network import Network
from heurx_mlp_training.model.storage import load_model, save_model
from heurx_mlp_training.model.trained import Model
from heurx_mlp_training.operators.greedy_neurons import greedy_neurons
from heurx_mlp_training.solution import NetworkSolution, new_solution


@attrs.define(eq=False, slots=False)
class MlpInstance(Instance):
    name: str = attrs.field()
    dataset: Dataset = attrs.field(repr=False)
    network: Network
    weight_decay: float
    early_stopping: bool
    encoding: Reals = attrs.field(init=False, repr=False)
    kind, precision = "mlp-training", 1e-5

    def __attrs_post_init__(self) -> None:
        self.encoding = Reals(self.network.weight_count)

    def model(self, weights: Any) -> Model:
        """The model that has these weights, such as a result's solution."""
        return Model(self.dataset.coding, self.network, self.parse(weights))

    @cached_property
    def decay(self) -> Array:
        """What each squared weight costs. Scaling a step unit's weights changes nothing, so they are free."""
        decay = np.full(self.encoding.size, self.weight_decay)
        for layer, function in zip(self.network.layers(decay), self.network.functions, strict=True):
            layer[:, :-1] *= layer.shape[1] - 1
            layer *= function != "step"
        return decay

    def solution(self) -> NetworkSolution:
        return new_solution(self.dataset, self.network, self.decay)

    def choose(self, best: Array, worked_on: Solution) -> Array:
        validation = self.dataset.validation.learnable()
        solution = cast(NetworkSolution, worked_on)
        if not (self.early_stopping and len(validation)):
            return best
        score = self._loss(best, validation) * handicap(solution.evaluations, len(best))
        return best if score <= solution.validator.chosen_score else solution.validator.chosen.copy()

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        model = self.model(row)
        metrics: dict[str, Any] = {}
        for name, batch in self.dataset.sets.items():
            outputs = self.network.outputs(row, batch.inputs)
            error = model.error_of(outputs, batch.targets) if len(batch) else None
            metrics[f"{name}_{model.error_name}"] = error
        metrics["training_loss"] = loss = self._loss(row, self.dataset.training)
        metrics["learning_curve"] = self._curve(row, cast(NetworkSolution, worked_on))
        return Assessment(loss + float(self.decay @ np.square(row)), True, metrics)

    def greedy_scores(self, scene: Scene) -> GreedyScores:
        return greedy_neurons(self.dataset.training, self.network, scene.solution.wiring, scene.rng)

    def checksum(self) -> str:
        batches = [(batch.inputs, batch.targets) for batch in self.dataset.sets.values()]
        return checksum_of(batches, attrs.astuple(self.network), self.weight_decay)

    def details(self) -> Mapping[str, Any]:
        dataset, network = self.dataset, self.network
        return {
            "task": "classification" if dataset.is_classification else "regression",
            "target": ", ".join(dataset.coding.target.names),
            "network": f"{'-'.join(map(str, network.sizes))} {network.activation}",
            "loss": network.loss,
            "weight_decay": self.weight_decay,
            **{f"{name}_rows": len(batch) for name, batch in dataset.sets.items()},
            **({"notes": "; ".join(dataset.notes)} if dataset.notes else {}),
        }

    def read_solution(self, path: Path) -> Array:
        model = load_model(path)
        if model.network.sizes != self.network.sizes or model.coding != self.dataset.coding:
            raise InputError(
                f"the model in {path} was trained on other rows or columns, or has other layers",
                "give the data and the problem's options that it was trained with",
            )
        return model.weights

    def write_solution(self, row: Array, path: Path) -> None:
        save_model(self.model(row), path)

    def _loss(self, weights: Array, batch: Batch) -> float:
        return self.network.total_loss(self.network.outputs(weights, batch.inputs), batch.targets)

    def _curve(self, returned: Array, solution: NetworkSolution) -> dict[str, Any]:
        """The loss per row at each check of the validator, and when the returned network was found."""
        validator, sets = solution.validator, self.dataset.sets
        evaluations, *losses = validator.curve[: validator.checks].T
        is_early = np.array_equal(returned, validator.chosen)
        curve = {"evaluations": evaluations.astype(int).tolist()}
        for name, loss in zip(("training", "validation"), losses, strict=True):
            if rows := len(sets[name]):
                per_row = loss / (1 if self.network.loss == "classification-error" else rows)
                curve[name] = [float(f"{value:.5g}") for value in per_row]
        return {**curve, "returned_at": validator.chosen_at if is_early else solution.evaluations}
