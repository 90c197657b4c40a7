"""The generated evaluation of lists, against the plain one and against brute force."""

import itertools
import math

import numpy as np
import pytest

import heurx
from heurx_model.lists.engine import ListsEngine
from list_models import random_model


@pytest.fixture(autouse=True)
def _interpreted():
    with heurx.interpreted():
        yield


def plain_amounts(model, row):
    """The cost without penalties, then each rule's violation."""
    assessed = model.assess(row)
    cost = -assessed.objective if model.maximize else assessed.objective
    return [cost, *assessed.metrics["violations"].values()]


def stored(model, solution):
    row = model.encoding.row()
    solution.store(row)
    return row


@pytest.mark.parametrize("seed", range(40))
def test_edits_and_prices_equal_the_plain_evaluation(seed):
    model, rng = random_model(seed), np.random.default_rng(seed)
    assert isinstance(model.engine, ListsEngine)
    solution, draws = model.solution(), heurx.Rng(np.uint64(seed))
    kernel, row = solution.kernel, rng.permutation(model.encoding.size)
    solution.load(row)
    weights = np.array([1.0, *rng.uniform(1, 5, solution.rules)])
    kernel.prices[:] = solution.factors * weights[solution.accounts]
    before = plain_amounts(model, row)
    assert solution.amounts == pytest.approx(before)
    for _ in range(6):
        item, number = int(rng.integers(kernel.items)), int(rng.integers(kernel.count))
        solution.take(item)
        solution.catch_up()
        nodes = [kernel.items + number, *np.flatnonzero(kernel.homes == number).tolist()]
        node = nodes[rng.integers(len(nodes))]
        kernel.least, kernel.place, kernel.derived = math.inf, -1, kernel.derive(-1, kernel.totals)
        without = kernel.prices @ (kernel.totals - solution.kept_totals)
        kernel.probe(item, number, node, int(kernel.following[node]), 0.0, draws)
        solution.put(item, number, node)
        after = plain_amounts(model, stored(model, solution))
        assert without + kernel.least == pytest.approx(weights @ np.subtract(after, before), abs=1e-7)
        if rng.random() < 0.5:
            solution.undo()
        else:
            before = after
        solution.keep()
        assert solution.amounts == pytest.approx(before)
        assert plain_amounts(model, stored(model, solution)) == pytest.approx(before)


def brute_force(model):
    distinct = {
        str(model.export(row)): row
        for row in map(np.array, itertools.permutations(range(model.encoding.size)))
    }
    return min(
        (amounts[0] for row in distinct.values() if not any((amounts := plain_amounts(model, row))[1:])),
        default=None,
    )


@pytest.mark.parametrize("seed", range(100, 108))
def test_small_models_reach_the_optimum(seed):
    model = random_model(seed, items=4 - seed % 2, count=2)
    optimum, result = brute_force(model), model.solve(max_iterations=150, seed=seed)
    assert result.feasible == (optimum is not None)
    if result.feasible:
        assert (-result.objective if model.maximize else result.objective) == pytest.approx(optimum)


@pytest.mark.parametrize("search", ["sa", "tabu", "ils", "ga", "grasp", "hill-climbing"])
def test_every_search_works_and_its_deltas_are_right(search):
    for seed in range(2):
        model = random_model(seed)
        result = model.solve(search, max_evaluations=120, seed=1, check=True)
        assert result.objective == model.assess(model.parse(result.solution)).objective
