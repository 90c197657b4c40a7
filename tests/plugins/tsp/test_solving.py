"""Whole runs on tours: awkward instances, the bound, and what `auto` chooses."""

from itertools import combinations, permutations

import attrs
import numpy as np
import pytest
from scipy.optimize import linprog

import heurx
from heurx_tsp import Tsp, load_cities
from heurx_tsp.bound.assignment import reduced

RNG = np.random.default_rng(5)
POINTS = RNG.random((7, 2))
HUGE = RNG.choice([1e10 + 0.1, 0.1, 0.2, 0.3], (7, 7))
AWKWARD = {
    **{f"{n} cities": {"points": POINTS[:n]} for n in (1, 2, 3, 4)},
    "3 one-way cities": {"distances": [[0, 9, 1], [1, 0, 9], [9, 1, 0]]},
    "equal": np.ones((6, 2)),
    "line": RNG.permutation(7)[:, None] * [1.0, 2.0],
    "far clusters": POINTS + np.array([0, 1, 2, 0, 1, 2, 0])[:, None] * 1e6,
    "huge and tiny": np.minimum(HUGE, HUGE.T),
    "huge, tiny and one-way": HUGE,
    "negative": RNG.integers(-9, 9, (7, 7)),
    "fixed": attrs.evolve(load_cities(POINTS), fixed_edges=np.array([[0, 3], [3, 5]], np.int32)),
    "fixed one-way": attrs.evolve(load_cities(RNG.random((6, 6))), fixed_edges=np.array([[4, 1]], np.int32)),
}


def brute_force(cities):
    tours = ((0, *rest) for rest in permutations(range(1, len(cities))))
    return min(cities.tour_length(tour) for tour in tours if not len(cities.missing_fixed_edges(tour)))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_instances_are_solved_by_every_search(name):
    cities = load_cities(AWKWARD[name])
    optimum = brute_force(cities)
    budget = {"max_evaluations": 10_000, "target": optimum + 1e-13 * abs(optimum)}
    for search in ("ils", "ga", "grasp", "tabu", "sa"):
        with heurx.interpreted():
            found = heurx.compose("tsp", search, cities).run(**budget, seed=1)
        assert found.feasible and found.objective == pytest.approx(optimum, rel=1e-12), search
        with heurx.interpreted():
            assert heurx.compose("tsp", search, cities).run(max_evaluations=150, seed=2).feasible


def subtour_bound(matrix):
    n = len(matrix)
    tails, heads = np.nonzero(~np.eye(n, dtype=bool))
    sets = [chosen for size in range(2, n // 2 + 1) for chosen in combinations(range(n), size)]
    leaving = np.array([np.isin(tails, chosen) & ~np.isin(heads, chosen) for chosen in sets], float)
    degrees = np.array([ends == city for ends in (tails, heads) for city in range(n)], float)
    return linprog(matrix[tails, heads], -leaving, -np.ones(len(sets)), degrees, np.ones(2 * n)).fun


@pytest.mark.parametrize("symmetric", [True, False])
def test_the_bound_is_that_of_the_subtour_programme(symmetric):
    points = np.random.default_rng(3).random((12, 2)) + np.arange(12)[:, None] % 3 * [5, 2]
    matrix = np.linalg.norm(points[:, None] - points, axis=2)
    matrix *= 1 if symmetric else np.random.default_rng(4).uniform(1, 2, (12, 12))
    bound, exact = Tsp(bound=True).load(matrix).bound(), subtour_bound(matrix)
    assert bound.kind == "bound" and 0.998 * exact < bound.value <= exact


@pytest.mark.parametrize("name", AWKWARD)
def test_the_bound_never_passes_the_optimum(name):
    instance = Tsp(bound=True).load(AWKWARD[name])
    assert instance.bound().value <= brute_force(instance.cities)


def test_the_bound_of_a_clustered_instance_is_near_the_published_one(data):
    assert 18_540_000 < Tsp(bound=True).load(data / "tsplib/dsj1000.tsp").bound().value <= 18_546_977


def test_reduced_costs_shift_every_tour_alike():
    cities = load_cities(RNG.integers(1, 99, (20, 20)))
    priced, offset = reduced(cities)
    assert priced.matrix.min() == 0 and offset > cities.matrix.min(axis=1, initial=99).sum()
    for order in (RNG.permutation(20) for _ in range(5)):
        assert priced.tour_length(order) + offset == cities.tour_length(order)


def test_few_alpha_candidates_hold_more_of_an_optimal_tour_than_the_nearest(data):
    instance = Tsp().load(data / "tsplib/pr1002.tsp")
    tour = instance.read_solution(data / "tsplib/pr1002.opt.tour")

    def missed(lists):
        return sum((lists[tour] != np.roll(tour, way)[:, None]).all(axis=1).sum() for way in (1, -1))

    assert missed(instance.candidates(5, nearness="alpha")) < missed(instance.candidates(5)) / 2


@pytest.mark.parametrize(
    ("source", "budget", "searches", "construction"),
    [
        ("uniform:1000", {"time_limit": 1}, ["ils", "ga", "ils"], "greedy-edge"),
        ("uniform:1000", {"max_stall": 50}, ["ga"], "random-neighbour"),
        ("uniform:50000", {"time_limit": 1}, ["ils"], "greedy-edge"),
        ("uniform:50000", {"time_limit": 0.1}, ["ils"], "space-filling-curve"),
    ],
)
def test_auto_follows_size_and_budget(source, budget, searches, construction):
    stages = heurx.compose("tsp", instance=source).plan(heurx.Budget(**budget))
    assert [stage.name for stage in stages] == searches
    assert stages[0].spelled("construction") == construction


@pytest.mark.parametrize("search", ["hill-climbing", "sa", "tabu", "ga", "grasp", "ils"])
def test_no_search_waits_for_good_candidates_when_there_is_no_time(search):
    [stage] = heurx.compose("tsp", search, "uniform:50000").plan(heurx.Budget(time_limit=0.1))
    components = [choice.component for choices in stage.roles.values() for choice in choices]
    assert {c.nearness for c in components if hasattr(c, "nearness")} == {"curve"}


def test_tabu_search_reorders_the_clusters_that_a_greedy_tour_gets_wrong(data):
    # Its greedy tour leads to a local optimum 4.3% long, which moves between near cities seldom leave.
    tabu = heurx.compose("tsp", "tabu", data / "tsplib/fl1577.tsp")
    assert max(tabu.run(max_evaluations=30_000_000, seed=seed).reference.gap for seed in range(3)) < 3


def test_ils_finds_the_optimum_of_a_grid():
    grid = np.random.default_rng(1).permutation(np.argwhere(np.ones((24, 25))))
    assert heurx.compose("tsp", "ils", grid).run(max_iterations=5000, target=600.001, seed=1).objective == 600


@pytest.mark.parametrize("name", ["tsplib/pcb442.tsp", "tsplib/rat783.tsp"])
def test_ils_comes_close_to_published_optima(data, name):
    assert heurx.compose("tsp", "ils", data / name).run(max_iterations=10_000, seed=1).reference.gap < 0.15
