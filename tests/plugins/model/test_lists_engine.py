"""The generated evaluation of lists, against the plain one and against brute force."""

import itertools
import math

import numpy as np
import pytest

import heurx
from heurx_model import Model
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


def delivery_model(size, rules=0, costs=1, loads=1, seed=0):
    rng, model = np.random.default_rng(seed), Model()
    stops = model.lists("routes", range(1, size), size // 2, start=0, end=0)
    model.minimize(
        "distance", costs * model.table(rng.integers(1, 99, (size, size)))[stops.previous, stops].sum()
    )
    model.require("load", model.table(loads * rng.integers(1, 9, size))[stops].sum(axis=1) <= loads * 20)
    for rule in range(rules):
        model.require(f"zone {rule}", model.table(rng.random(size) < 0.2)[stops].sum(axis=1) <= 2 + rule)
    return model, stops


def test_the_code_holds_no_size_and_no_number_and_rules_of_one_form_share_it():
    assert (
        delivery_model(8, rules=2)[0].engine.source == delivery_model(30, rules=200, seed=1)[0].engine.source
    )


@pytest.mark.parametrize("factors", [{"costs": 1024}, {"loads": 1024}])
def test_units_do_not_change_the_walk(factors):
    plain, scaled = (
        delivery_model(9, **given)[0].solve(max_iterations=110, seed=1) for given in ({}, factors)
    )
    assert (scaled.solution, scaled.evaluations) == (plain.solution, plain.evaluations)


@pytest.mark.parametrize("search", ["lns", "sa", "ga"])
@pytest.mark.parametrize("mixed", [False, True])
def test_pinned_items_stay_in_their_lists(search, mixed):
    model, stops = delivery_model(7)
    model.pin(stops, [2, 0, 0, 0, 1, 0], where=[1, 0, 0, 1, 1, 0])
    if mixed:
        model.minimize("other", model.bits("other", 2).sum())
    routes = model.solve(search, max_evaluations=150, seed=1).solution["routes"]
    assert (1 in routes[2], 4 in routes[0], 5 in routes[1]) == (True, True, True)


def test_items_that_must_stay_together_are_removed_together():
    model, stops = delivery_model(8)
    model.require("together", stops.list_of[[0, 2, 4]] == stops.list_of[[2, 3, 5]])
    model.require("apart", stops.list_of[1] != stops.list_of[6])
    following = model.engine._companions
    assert {0, following[0], following[following[0]]} == {0, 2, 3}
    assert following[[4, 5, 1, 6]].tolist() == [5, 4, 1, 6]


def test_a_model_says_how_its_terms_are_priced():
    model, stops = delivery_model(6)
    model.minimize("waiting", np.cumsum(stops, axis=1).sum())
    pricing = model.pricing()
    assert "once for each list" in pricing["load"]
    assert "for each place" in pricing["distance"]
    assert "scan" in pricing["waiting"]


@pytest.mark.parametrize("search", ["auto", "sa"])
@pytest.mark.parametrize(
    ("items", "count", "optional"), [(0, 2, False), (1, 1, True), (1, 3, False), (2, 1, False)]
)
@pytest.mark.parametrize("terms", ["objective", "rule", "neither"])
def test_the_smallest_models(search, items, count, optional, terms):
    model = Model()
    lists = model.lists("x", items, count, optional=optional)
    if terms == "objective":
        model.maximize("placed", lists.sizes.sum())
    if terms == "rule":
        model.require("placed", lists.sizes.sum() >= items)
    result = model.solve(search, max_evaluations=60, seed=1)
    assert result.feasible
    assert terms == "neither" or sum(map(len, result.solution["x"])) == items


def test_the_preference_for_full_lists_does_not_hide_the_optimum():
    model = Model()
    lists = model.lists("x", 3, 2)
    model.minimize("lists", 10 * lists.used.sum())
    model.minimize("places", model.table([[0, 0, 0], [3, 1, 2]])[lists.index, lists].sum())
    model.require("room", model.table([1, 1, 1e-7])[lists].sum(axis=1) <= 2)
    result = model.solve(max_iterations=250, seed=1)
    assert (result.feasible, result.objective) == (True, 21)
