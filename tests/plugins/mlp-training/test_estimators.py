import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from heurx_mlp_training.estimators import SearchMLPClassifier, SearchMLPRegressor


@pytest.mark.parametrize("estimator", [SearchMLPClassifier, SearchMLPRegressor])
def test_scikit_learns_own_checks_pass(estimator):
    outcomes = check_estimator(estimator(hidden=(4,), max_evaluations=4000), on_fail=None, on_skip=None)
    assert len(outcomes) > 40
    assert [(o["check_name"], o["exception"]) for o in outcomes if o["status"] == "failed"] == []


def test_a_pipeline_cross_validates_on_iris():
    iris = load_iris()
    pipeline = make_pipeline(PCA(3), SearchMLPClassifier(hidden=(4,), random_state=0))
    assert cross_val_score(pipeline, iris.data, iris.target_names[iris.target], cv=3).mean() > 0.9


def test_a_grid_search_finds_that_a_curve_needs_hidden_units():
    inputs = np.random.default_rng(0).uniform(-2, 2, (150, 1))
    grid = GridSearchCV(SearchMLPRegressor(random_state=0), {"hidden": [(), (6,)]}, cv=2)
    grid.fit(inputs, 1000 + inputs[:, 0] ** 2)
    assert grid.best_params_ == {"hidden": (6,)}
    assert grid.best_score_ > 0.95
