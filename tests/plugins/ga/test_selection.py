import math

import numpy as np
import pytest

import heurx
from heurx_ga import Population, Rank, Roulette, Tournament
from heurx_ga.mutation import MutationRate


def population_of(costs):
    size = len(costs)
    rows, zeros = np.arange(2 * size)[:, None], np.zeros(2 * size)
    population = Population(rows, np.tile(np.array(costs, float), 2), zeros, zeros, np.arange(2 * size), 0)
    population.size = size
    population.sort()
    return population


def chances(selection, costs, draws=10_000):
    part, population, rng = selection.build(None), population_of(costs), heurx.Rng(1)
    return np.bincount([part.choose(population, rng) for _ in range(draws)], minlength=len(costs)) / draws


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 17, 200])
def test_sorting(size):
    costs = np.random.default_rng(size).integers(size, size=size)
    population = population_of(costs)
    assert [population.cost(rank) for rank in range(size)] == sorted(costs)


def test_a_copy_is_told_from_another_solution_of_the_same_cost():
    population = population_of([5, 1, 5, 9])
    assert not population.is_member(4)
    population.row(4)[:] = population.rows[2]
    assert population.is_member(4)


def test_tournament():
    assert chances(Tournament(size=2), [1, 2, 3, 4]) == pytest.approx(np.array([7, 5, 3, 1]) / 16, abs=0.02)


@pytest.mark.parametrize("pressure", [1, 1.5, 2])
def test_rank(pressure):
    expected = np.linspace(pressure, 2 - pressure, 4) / 4
    assert chances(Rank(pressure=pressure), [1, 2, 3, 1e9]) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("costs", "weights"),
    [
        ([-30, -20, -10], [8, 5, 2]),
        ([-1, 0, 1], [8, 5, 2]),
        ([0, 0, 0], [1, 1, 1]),
        ([-7, -7, -7], [1, 1, 1]),
        ([1, 2, math.inf], [3, 1, 0]),
        ([math.inf, math.inf], [1, 0]),
    ],
)
def test_roulette_favours_the_better_whatever_the_sign(costs, weights):
    assert chances(Roulette(), costs) == pytest.approx(np.divide(weights, sum(weights)), abs=0.02)


@pytest.mark.parametrize(("probability", "trials"), [(0, 9), (1, 9), (0.2, 1), (0.05, 60)])
def test_mutations_are_binomial(probability, trials):
    rate, rng = MutationRate(probability, trials, False), heurx.Rng(1)
    moves = [rate.moves(rng) for _ in range(5000)]
    assert np.mean(moves) == pytest.approx(trials * probability, rel=0.07)
    assert np.var(moves) == pytest.approx(trials * probability * (1 - probability), rel=0.1)
