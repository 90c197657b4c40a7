"""Lists that are rewritten as arrays keep their values."""

import numpy as np
import pytest

from heurx_model.graph.evaluation import Evaluation
from heurx_model.graph.node import ordered
from heurx_model.lists.dense import densify
from list_models import random_model


@pytest.mark.parametrize("seed", range(30))
def test_rewritten_terms_have_the_same_values(seed):
    model, rng = random_model(seed, coupled=True), np.random.default_rng(seed)
    roots = [term.expression for term in model.objectives + model.rules]
    dense = densify(roots)
    assert not [node for node in ordered(dense) if node.ragged or node.op == "lists"]
    for _ in range(4):
        row = rng.permutation(model.encoding.size)
        ragged, flat = model.evaluation(row), Evaluation({"x": row})
        assert [flat(e).sum() for e in dense] == pytest.approx([ragged(e).sum() for e in roots])
