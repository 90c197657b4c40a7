"""Chains and kicks against tours that are measured afresh."""

import math
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx.engine.team import Team, Teammate
from heurx.protocols.rng import rng_for
from heurx_tsp import DoubleBridge, LinKernighan, Tsp
from heurx_tsp.lin_kernighan.patterns import flip_table


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


def scene_of(size, symmetric, structure="array"):
    distances = np.random.default_rng(size).integers(1, 1000, (size, size))
    source = {"distances": distances + distances.T if symmetric else distances}
    instance, team = Tsp(structure=structure).load(source), Team(1)
    tour = instance.solution()
    tour.load(instance.encoding.row())
    run = SimpleNamespace(spend=lambda count: True)
    return SimpleNamespace(
        instance=instance, run=run, solution=tour, team=team, teammate=Teammate(team, 0, 1)
    )


def look_at(scene):
    row = scene.instance.encoding.row()
    scene.solution.store(row)
    edges = {scene.solution.edge(a, b, 1) for a, b in zip(row, np.roll(row, -1), strict=True)}
    return row, scene.instance.cities.tour_length(row), edges


def test_the_table_has_the_known_numbers_of_sequential_2_opt_to_5_opt_moves():
    counts, _ = flip_table(4)
    by_exchanges = [np.count_nonzero(counts[1 << bits : 2 << bits]) for bits in (1, 3, 6, 10)]
    assert by_exchanges == [1, 4, 20, 148]


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize(("size", "structure"), [(1, "array"), (4, "array"), (7, "array"), (30, "two-level")])
@pytest.mark.parametrize("step", [2, 3, 4, 5])
def test_moves_are_priced_and_described_truly(step, size, structure, symmetric):
    scene, rng, made = scene_of(size, symmetric, structure), rng_for(step), 0
    both = LinKernighan(step=step, candidates=4, depth=12).build(scene), DoubleBridge().build(scene)
    for turn in range(40):
        moves = both[turn % 4 == 0]
        move = moves.random_move(rng)
        if (delta := moves.delta(move)) == math.inf:
            continue
        moves.delta(moves.random_move(rng))
        out = np.zeros(moves.width(), np.int64)
        added, dropped = (set(out[: ask(move, out)].tolist()) for ask in (moves.added, moves.dropped))
        touched = set(out[: moves.touched(move, out)].tolist())
        _, before, edges = look_at(scene)
        moves.apply(move)
        row, after, new_edges = look_at(scene)
        assert sorted(row) == list(range(size)) and after - before == delta
        assert new_edges == (edges - dropped) | added
        assert touched >= {city for edge in edges ^ new_edges for city in divmod(edge, size)}
        made += 1
    assert made or size == 1


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_local_optimum_on_full_lists_is_three_optimal(symmetric):
    instance = scene_of(14, symmetric).instance
    options = {"search.strategy": "first", "neighbourhood.candidates": 13, "neighbourhood.depth": 2}
    search = heurx.compose(
        "tsp",
        "hill-climbing",
        instance,
        neighbourhood="lin-kernighan",
        construction="random",
        options=options,
    )
    found = search.run(max_iterations=1000, seed=1)
    tour, ways = found.solution, (1, -1) if symmetric else (1,)
    for i, j, k in combinations(range(15), 3):
        for first, second in ((tour[i:j], tour[j:k]), (tour[j:k], tour[i:j])):
            others = [tour[:i] + first[::a] + second[::b] + tour[k:] for a in ways for b in ways]
            assert min(map(instance.cities.tour_length, others)) >= found.objective


def test_after_a_kick_chains_start_only_at_its_new_edges():
    scene = scene_of(60, True)
    chains, kicks = LinKernighan().build(scene), DoubleBridge().build(scene)
    kicks.apply((5, 15, 25, 35))
    assert (chains.moves_at(5), scene.solution.beside(*chains.move_at(5, 0))) == (1, 26)
    scene.solution.reverse(40, 50)
    assert chains.moves_at(5) == 2


@pytest.mark.parametrize("budget", [2, 3, 50, 333])
def test_every_exchange_in_a_chain_counts_and_the_budget_holds(budget):
    search = heurx.compose("tsp", "hill-climbing", "uniform:40", neighbourhood="lin-kernighan")
    with heurx.interpreted():
        result = search.run(max_evaluations=budget, seed=1)
    assert result.evaluations == budget
    assert result.iterations < max(3, budget / 3)
