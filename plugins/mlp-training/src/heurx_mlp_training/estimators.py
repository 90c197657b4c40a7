"""scikit-learn estimators. They need the extra `sklearn`."""

# mypy: disable-error-code="import-untyped, import-not-found, misc"

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

import heurx
from heurx import Array
from heurx_mlp_training.defaults import HIDDEN
from heurx_mlp_training.problem import MlpTraining

_EVALUATIONS_PER_WEIGHT = 1000
_MISSING_ALLOWED = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class _SearchMLP(BaseEstimator):
    def __init__(
        self,
        hidden: tuple[int, ...] = HIDDEN,
        *,
        activation: str = "tanh",
        loss: str | None = None,
        weight_decay: float | None = None,
        validation: float | None = None,
        search: Any = "auto",
        neighbourhood: Any = None,
        options: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
        max_evaluations: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden, self.activation, self.loss, self.weight_decay = hidden, activation, loss, weight_decay
        self.validation, self.search, self.neighbourhood, self.options = (
            validation,
            search,
            neighbourhood,
            options,
        )
        self.time_limit, self.max_evaluations, self.random_state = time_limit, max_evaluations, random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.non_deterministic = self.time_limit is not None
        return tags

    def _train(self, inputs: Array, targets: Array, task: str) -> None:
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        shared = ("hidden", "activation", "loss", "weight_decay", "validation")
        settings: dict[str, Any] = {"task": task, "test": 0, "split_seed": seed}
        problem = MlpTraining(**settings, **{name: getattr(self, name) for name in shared})
        composition = heurx.compose(
            problem, self.search, (inputs, targets), neighbourhood=self.neighbourhood, options=self.options
        )
        instance: Any = composition.instance
        evaluations = self.max_evaluations
        if evaluations is None and self.time_limit is None:
            evaluations = _EVALUATIONS_PER_WEIGHT * instance.encoding.size
        result = composition.run(time_limit=self.time_limit, max_evaluations=evaluations, seed=seed)
        if result.stop_reason == "interrupted":
            raise KeyboardInterrupt  # Or Ctrl-C would only cut one fit of a grid search short.
        self.result_, self.model_ = result, instance.model(result.solution)

    def _checked(self, inputs: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, inputs, reset=False, **_MISSING_ALLOWED)


class SearchMLPClassifier(ClassifierMixin, _SearchMLP):
    """A multilayer perceptron trained by any heurx search. It scales and imputes its own inputs.

    With no limit given, it spends 1,000 evaluations for each weight, so that `random_state` fixes the fit.
    After `fit`, `model_` is the `Model` and `result_` the run's `Result`.
    """

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        inputs, labels = validate_data(self, X, y, ensure_min_samples=2, **_MISSING_ALLOWED)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        self._train(inputs, indices, "classification")
        return self

    def predict(self, X: Any) -> Any:  # noqa: N803
        inputs = self._checked(X)
        return self.classes_[self.model_.predict(inputs)]

    def predict_proba(self, X: Any) -> Any:  # noqa: N803
        inputs = self._checked(X)
        return self.model_.probabilities(inputs)


class SearchMLPRegressor(RegressorMixin, _SearchMLP):
    """As `SearchMLPClassifier`, for one or several numeric targets."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        checks = {"multi_output": True, "y_numeric": True, "ensure_min_samples": 2, **_MISSING_ALLOWED}
        inputs, targets = validate_data(self, X, y, **checks)
        self._train(inputs, targets, "regression")
        return self

    def predict(self, X: Any) -> Any:  # noqa: N803
        inputs = self._checked(X)
        return self.model_.predict(inputs)
