import itertools
import math
from collections import Counter

import numpy as np
import pytest

import heurx
from heurx_grasp.alphas import new_alphas
from heurx_grasp.candidate_list import CandidateList

PRICES = np.random.default_rng(1).integers(100, size=(6, 6))


def assignment(order):
    return PRICES[np.arange(6), order].sum()


@pytest.mark.parametrize(
    ("scores", "alpha", "size", "expected"),
    [
        ([30, 10, 20, 50], 0, 9, {1}),
        ([30, 10, 20, 50], 0.25, 9, {1, 2}),
        ([-30, -10, -20, -50], 0.5, 9, {0, 3}),
        ([30, 10, 20, 50], 1, 9, {0, 1, 2, 3}),
        ([30, 10, 20, 50], 1, 3, {0, 1, 2}),
        ([30, 10, 20, 50], 0.25, 3, {1, 2}),
        ([7, 7, 7, 8], 1, 1, {0, 1, 2}),
        ([1, math.inf, 3, math.nan], 1, 9, {0, 2}),
        ([math.inf, math.inf], 0.5, 9, {0, 1}),
        ([math.nan, math.nan], 0.5, 9, {0, 1}),
    ],
)
def test_draws_are_even_over_the_restricted_list(scores, alpha, size, expected):
    rng, count = heurx.Rng(1), len(scores)
    drawn = Counter(
        CandidateList(np.arange(count), np.array(scores, float), size).draw(count, alpha, rng)
        for _ in range(1000)
    )
    assert set(drawn) == expected
    assert min(drawn.values()) > 850 / len(expected)


@pytest.mark.parametrize("offset", [-100, 0, 100])
def test_the_alpha_that_does_best_is_drawn_most(offset):
    alphas, rng, drawn = new_alphas(np.array([0.1, 0.2, 0.3, 0.4])), heurx.Rng(1), Counter()
    for _ in range(1000):
        drawn[alpha := alphas.draw(rng)] += 1
        alphas.reward(offset + abs(alpha - 0.3))
    assert drawn[0.3] > 2 * drawn[0.2] > 2 * drawn[0.1] > 2


@pytest.mark.parametrize("options", [{}, {"construction.alpha": 0.3}, {"construction.size": 2}], ids=str)
def test_it_matches_brute_force(options):
    result = heurx.minimize(
        assignment, heurx.Permutation(6), search="grasp", options=options, max_evaluations=2000, seed=1
    )
    assert result.objective == min(map(assignment, itertools.permutations(range(6))))
    assert result.iterations > 1


def constructed(cost, encoding, search="hill-climbing", **options):
    options = {f"construction.{name}": value for name, value in options.items()}
    return heurx.minimize(
        cost, encoding, search=search, construction="grasp", options=options, max_iterations=0, seed=1
    )


@pytest.mark.parametrize("search", ["hill-climbing", "sa", "tabu", "ga"])
def test_the_greedy_construction_solves_a_separable_cost_for_any_search(search):
    assert constructed(lambda bits: bits.sum(), heurx.Bits(20), search, alpha=0).objective == 0


def test_every_label_is_tried_if_the_trials_allow():
    wanted = np.arange(30) % 5
    assert constructed(lambda x: (x != wanted).sum(), heurx.Integers(30, 5), alpha=0, trials=5).objective == 0


def test_reals_are_built_from_the_best_of_the_trials():
    def distance(x):
        return abs(x - 3).max() + abs(x - 3).sum()

    assert constructed(distance, heurx.Reals(5, 2, 6), alpha=0, trials=200).objective < 0.3
    assert constructed(distance, heurx.Reals(5, 2, 6), alpha=1, trials=200).objective > 1


@pytest.mark.parametrize("budget", [1, 2, 3, 30])
def test_trials_count_against_the_budget(budget):
    calls = []

    def cost(order):
        calls.append(sorted(order))
        return order[0]

    heurx.minimize(cost, heurx.Permutation(40), search="grasp", max_evaluations=budget, seed=1)
    assert 0 < len(calls) <= budget
    assert all(call == list(range(40)) for call in calls)


def test_with_alpha_zero_a_tour_goes_to_the_nearest_city():
    points = np.random.default_rng(1).random((8, 2))
    composition = heurx.compose("tsp", "grasp", instance=points, options={"construction.alpha": 0})
    result = composition.run(max_iterations=0, seed=1)

    def nearest_neighbour(city):
        order = [city]
        while left := set(range(8)) - set(order):
            order.append(min(left, key=lambda other: math.dist(points[order[-1]], points[other])))
        return sum(math.dist(points[a], points[b]) for a, b in zip(order, np.roll(order, 1), strict=True))

    assert any(result.objective == pytest.approx(nearest_neighbour(city)) for city in range(8))
