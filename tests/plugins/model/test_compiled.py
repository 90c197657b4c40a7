"""The generated code, compiled."""

import pytest

import heurx
from array_models import random_model


@pytest.mark.parametrize("seed", [4, 5])
def test_compiled_deltas_pass_the_check_and_walk_as_the_source_does(seed, monkeypatch):
    monkeypatch.setattr("heurx_model.search.scales._FEWEST", 30)
    monkeypatch.setattr("heurx_model.search.scales._SAMPLES_PER_CELL", 0)
    model, judge = random_model(seed, (3, 4), 5, 40)
    checked = model.solve(max_evaluations=60, seed=1, check=True)
    assert judge(checked.solution) == (pytest.approx(checked.objective), checked.feasible)
    compiled = model.solve(max_evaluations=100, seed=1)
    with heurx.interpreted():
        assert model.solve(max_evaluations=100, seed=1).solution == compiled.solution
