"""Large neighbourhood search on cost functions, and its operators on a model."""

import itertools

import numpy as np
import pytest

import heurx
from heurx_lns.roulette import roulette
from heurx_model import Model

RNG = np.random.default_rng(3)
FLOWS, LABEL_COSTS = RNG.integers(0, 20, (6, 6)), RNG.integers(0, 20, (6, 4))


@pytest.fixture(autouse=True)
def _interpreted():
    with heurx.interpreted():
        yield


def path_length(order):
    return sum(FLOWS[a, b] for a, b in itertools.pairwise(order))


def labelling(x):
    return sum(LABEL_COSTS[i, v] + 5 * (v == x[i - 1]) for i, v in enumerate(x))


def two_paths(lists):
    return sum(map(path_length, lists)) - 6 * sum(map(len, lists))


def all_lists(encoding):
    return (encoding.split(np.array(row)) for row in itertools.permutations(range(encoding.size)))


@pytest.mark.parametrize(
    ("cost", "encoding", "everything"),
    [
        (path_length, heurx.Permutation(6), lambda e: itertools.permutations(range(6))),
        (labelling, heurx.Integers(5, 4), lambda e: itertools.product(range(4), repeat=5)),
        (labelling, heurx.Integers(5, low=1, high=3), lambda e: itertools.product(range(1, 4), repeat=5)),
        (labelling, heurx.Bits(6), lambda e: itertools.product(range(2), repeat=6)),
        (two_paths, heurx.Lists(5, 2), all_lists),
        (two_paths, heurx.Lists(4, 2, optional=True), all_lists),
    ],
)
@pytest.mark.parametrize("repair", ["greedy", "regret"])
def test_it_finds_the_optimum_of_a_function_and_counts_every_call(cost, encoding, everything, repair):
    calls = []

    def counted(x):
        calls.append(1)
        return cost(x)

    result = heurx.minimize(counted, encoding, "lns", repair=repair, max_evaluations=900, seed=2)
    assert result.objective == min(map(cost, everything(encoding)))
    assert len(calls) <= result.evaluations <= 900


def test_it_closes_in_on_a_real_minimum():
    result = heurx.minimize(
        lambda x: sum((x - 1) ** 2), heurx.Reals(3, -5, 5), "lns", max_evaluations=1500, seed=1
    )
    assert result.objective < 1e-3


def test_it_works_on_a_space():
    space = heurx.Space(order=heurx.Permutation(4), size=heurx.Integer(1, 5))
    result = heurx.minimize(
        lambda x: path_length(x.order) + abs(x.size - 4), space, "lns", max_evaluations=600, seed=1
    )
    assert result.objective == min(map(path_length, itertools.permutations(range(4))))


def test_it_respects_a_violation():
    result = heurx.maximize(
        sum, heurx.Bits(8), "lns", violation=lambda x: sum(x) - 3, max_evaluations=400, seed=1
    )
    assert (result.objective, result.feasible) == (3, True)


def two_routes():
    model = Model()
    stops = model.lists("routes", range(1, 6), 2, start=0, end=0)
    model.minimize("distance", model.table(FLOWS)[stops.previous, stops].sum())
    model.require("stops", stops.sizes <= 3)
    return model


def shortest_two_routes():
    splits = (([0, *p[:k], 0], [0, *p[k:], 0]) for p in itertools.permutations(range(1, 6)) for k in (2, 3))
    return min(path_length(first) + path_length(second) for first, second in splits)


@pytest.mark.parametrize(
    "choices",
    [
        {"destroy": "random"},
        {"destroy": "related", "repair": "regret"},
        {"destroy": "string,tails", "repair": "greedy:0.7,regret:0.3"},
        {"acceptance": "metropolis", "cooling": "linear"},
        {"acceptance": "late-acceptance"},
        {"acceptance": "great-deluge"},
        {"preset": "textbook"},
        {"penalty": "feasible-first"},
    ],
)
def test_operators_and_criteria_can_be_chosen_and_mixed(choices):
    result = two_routes().solve("lns", max_iterations=150, seed=1, **choices)
    assert (result.objective, result.feasible) == (shortest_two_routes(), True)


@pytest.mark.parametrize("budget", [1, 2, 9, 40, 333])
def test_a_budget_that_ends_inside_a_repair_leaves_a_whole_solution(budget):
    result = two_routes().solve("lns", max_evaluations=budget, seed=1)
    assert result.evaluations <= budget
    assert sorted(stop for route in result.solution["routes"] for stop in route) == [1, 2, 3, 4, 5]


def test_a_third_partys_operator_is_used():
    taken = []

    class FirstTwo:
        def build(self, scene):
            return self

        def destroy(self, partial, removed, rng):
            removed.take(0), removed.take(1), removed.take(1)
            taken.append(removed.count)

    with pytest.warns(heurx.PythonSpeedWarning):
        two_routes().solve("lns", destroy=FirstTwo(), max_iterations=5)
    assert taken == [2] * 5


@pytest.mark.parametrize(("reaction", "share"), [(0.1, 1 / 5), (0.0, 1 / 2)])
def test_weights_follow_the_score_for_each_evaluation(reaction, share):
    wheel, rng = roulette([0.5, 0.5], reaction), heurx.Rng(np.uint64(1))
    for _ in range(600):
        wheel.reward(1.0, 10 if wheel.spin(rng) else 1000)
    assert np.mean([wheel.spin(rng) == 0 for _ in range(1500)]) == pytest.approx(share, abs=0.04)


def test_steps_show_each_trial():
    steps = heurx.minimize(
        path_length, heurx.Permutation(6), "lns", max_iterations=12, steps=12, seed=1
    ).steps
    for before, step in itertools.pairwise(steps):
        assert step["objective"] == before["objective"] + step["accepted"] * step["delta"]
    assert any(step["accepted"] and step["delta"] for step in steps[1:])
