import itertools
import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx.engine.team import Team
from heurx_tsp import EdgeAssembly, Tsp


@pytest.fixture
def uncompiled():
    with heurx.interpreted():
        yield


def distances(size, directed, seed):
    matrix = np.random.default_rng(seed).integers(1, 50, size=(size, size)).astype(float)
    np.fill_diagonal(matrix, 0)
    return matrix if directed else matrix + matrix.T


def built(matrix, **options):
    instance = Tsp().load(matrix)
    run = SimpleNamespace(spend=lambda count: True)
    scene = SimpleNamespace(instance=instance, run=run, solution=instance.solution(), team=Team(1))
    return EdgeAssembly(**options).build(scene), instance.cities


def edges_of(order, directed):
    pairs = zip(order.tolist(), np.roll(order, -1).tolist(), strict=True)
    return {pair if directed else frozenset(pair) for pair in pairs}


def parents(size, rng):
    """From nearly the same tour to unrelated ones."""
    first = rng.permutation(size).astype(np.int32)
    second = np.roll(first, rng.integers(size))
    for a, b in rng.integers(size, size=(rng.integers(size), 2)):
        second[[a, b]] = second[[b, a]]
    return first, second


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("size", [4, 5, 9, 40])
class TestTransfers:
    def test_the_cycles_hold_each_differing_edge_once(self, size, directed):
        (crossover, _), rng = built(distances(size, directed, size)), np.random.default_rng(size)
        edge = tuple if directed else frozenset
        for seed in range(30):
            first, second = parents(size, rng)
            dropped, added = Counter(), Counter()
            for cycle in range(crossover.pair(first, second, heurx.Rng(seed))):
                cities = crossover.cycles.cities[slice(*crossover.cycles.span(cycle))].tolist()
                for step in range(0, len(cities), 2):
                    dropped[edge((cities[step], cities[step + 1]))] += 1
                    added[edge((cities[step], cities[step - 1]))] += 1
            assert dropped == Counter(edges_of(first, directed) - edges_of(second, directed))
            assert added == Counter(edges_of(second, directed) - edges_of(first, directed))

    def test_deltas_and_changes_match_recomputation(self, size, directed):
        crossover, cities = built(distances(size, directed, size), block_share=0.5)
        rng, draws, made = np.random.default_rng(size), heurx.Rng(1), 0
        change = heurx.Change(np.zeros(size, np.int64), np.zeros(size, np.int64))

        def attributes(row):
            listed = np.zeros(size, np.int64)
            return Counter(listed[: crossover.attributes_of(row, listed)].tolist())

        for _ in range(30):
            before, second = parents(size, rng)
            for transfer in range(crossover.pair(before, second, draws)):
                delta = crossover.delta(transfer, math.inf, change, draws)
                if delta < math.inf and rng.random() < 0.7:
                    crossover.apply()
                    crossover.store(after := np.zeros_like(before))
                    assert sorted(after) == list(range(size))
                    assert cities.tour_length(after) - cities.tour_length(before) == delta
                    gained, lost = change.added[: change.adds], change.dropped[: change.drops]
                    assert attributes(before) + Counter(gained) == attributes(after) + Counter(lost)
                    before, made = after, made + 1
        assert made >= 3


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("roles", [{}, {"replacement": "steady-state"}, {"crossover": "order"}], ids=str)
def test_the_genetic_algorithm_matches_brute_force(directed, roles):
    matrix = distances(8, directed, 1)
    composition = heurx.compose("tsp", "ga", instance=matrix, local_search="none", **roles)
    tours = (np.array((0, *rest)) for rest in itertools.permutations(range(1, 8)))
    shortest = min(matrix[tour, np.roll(tour, -1)].sum() for tour in tours)
    assert composition.run(max_evaluations=1500, seed=1).objective == shortest


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize(
    ("points", "length"),
    [
        ([(0, 0)], 0),
        ([(0, 0), (3, 4)], 10),
        ([(0, 0), (3, 4), (3, 0)], 12),
        ([(1, 1)] * 12, 0),
        ([(x * x, 0) for x in range(12)], 242),
    ],
)
def test_degenerate_instances(points, length):
    composition = heurx.compose("tsp", "ga", instance=np.array(points, float))
    assert composition.run(max_evaluations=500, seed=1).objective == length


def test_a_grid_is_solved_where_the_founders_fall_short():
    grid = np.array(list(itertools.product(range(20), repeat=2)), float)
    composition = heurx.compose("tsp", "ga", instance=grid)
    assert composition.run(max_iterations=0, seed=1).objective > 400
    assert composition.run(max_evaluations=5_000_000, seed=1).objective == 400


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_runs_repeat_and_replay_with_any_number_of_workers(workers):
    composition = heurx.compose("tsp", "ga", instance="uniform:1000")
    first, second = (composition.run(max_evaluations=2_000_000, seed=1, workers=workers) for _ in range(2))
    assert first.iterations > 0
    assert (first.solution, first.evaluations) == (second.solution, second.evaluations)
    timed = composition.run(time_limit=0.15, seed=1, workers=workers)
    assert heurx.replay(timed).solution == timed.solution


@pytest.mark.parametrize("workers", [1, 2])
def test_a_published_optimum_is_reached(data, workers):
    composition = heurx.compose("tsp", "ga", instance=data / "tsplib/pr1002.tsp")
    assert composition.run(max_evaluations=30_000_000, seed=1, workers=workers).objective == 259045
