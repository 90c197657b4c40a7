import itertools
import math

import numpy as np
import pytest

import heurx

PRICES = np.random.default_rng(1).integers(100, size=(6, 6))
TEXTBOOK = {"crossover": "one-point", "replacement": "generational"}


def assignment(order):
    return PRICES[np.arange(6), order].sum()


def ga(cost, encoding, options=None, seed=1, **arguments):
    options = {key if "." in key else f"search.{key}": value for key, value in (options or {}).items()}
    return heurx.minimize(cost, encoding, search="ga", options=options, seed=seed, **arguments)


class Recorded:
    def __init__(self):
        self.rows = []

    def __call__(self, row):
        self.rows.append(tuple(row))
        return sum(int(bit) << place for place, bit in enumerate(row))


@pytest.mark.parametrize(
    "roles",
    [
        {},
        {"replacement": "diverse", "crossover": "partially-mapped"},
        {"selection": "roulette", **TEXTBOOK},
        {"selection": "rank", "crossover": "uniform", "local_search": "swap"},
        {"workers": 2, "options": {"population": 10}},
    ],
    ids=str,
)
def test_it_matches_brute_force(roles):
    result = ga(assignment, heurx.Permutation(6), max_evaluations=2000, **roles)
    assert result.objective == min(map(assignment, itertools.permutations(range(6))))
    assert result.evaluations == 2000


def test_bits_and_reals():
    assert ga(lambda bits: bits.sum(), heurx.Bits(20), max_evaluations=1000).objective == 0
    assert ga(lambda x: ((x - 1) ** 2).sum(), heurx.Reals(3, -5, 5), max_evaluations=2000).objective < 1e-4


def test_the_textbook_algorithm_prices_each_child_once():
    options = {"population": 20, "generations": 7, "mutation_probability": 0.1, "mutate": "gene"}
    cost = Recorded()
    result = ga(cost, heurx.Bits(30), options, **TEXTBOOK)
    assert (result.iterations, result.stop_reason) == (7, "finished")
    # One member lives on in each generation, and the answer is recomputed at the end.
    assert result.evaluations == len(cost.rows) == 20 + 7 * 19 + 1


def test_without_crossover_and_mutation_nothing_new_is_bred():
    cost, options = Recorded(), {"population": 8, "crossover_probability": 0, "mutation_probability": 0}
    ga(cost, heurx.Bits(30), options, max_evaluations=300, **TEXTBOOK)
    assert set(cost.rows[8:]) <= set(cost.rows[:8])


def test_steady_state_turns_copies_away():
    def distinct_parents(distinct):
        cost, options = Recorded(), {"population": 8, "crossover_probability": 0, "mutation_probability": 0}
        ga(cost, heurx.Bits(30), options | {"replacement.distinct": distinct}, max_evaluations=1100)
        return len(set(cost.rows[-100:]))

    assert distinct_parents(False) == 1 < distinct_parents(True)


def test_a_converged_population_is_founded_anew_only_on_request():
    def solutions_seen(restart):
        cost, options = Recorded(), {"population": 2, "mutation_probability": 0, "restart": restart}
        ga(cost, heurx.Bits(30), options | {"crossover_probability": 0}, max_evaluations=1000)
        return len(set(cost.rows))

    assert (solutions_seen(None), solutions_seen(True)) == (2, 6)


def test_the_population_follows_the_budget():
    results = [ga(assignment, heurx.Permutation(6), max_evaluations=budget) for budget in (200, 3000)]
    small, large = (
        result.composition["stages"][0]["search"][0]["options"]["population"] for result in results
    )
    assert small == 12
    assert large == pytest.approx(30, abs=2)


@pytest.mark.parametrize("budget", [1, 2, 5, 13, 14, 40])
def test_a_budget_that_ends_anywhere_is_kept(budget):
    cost = Recorded()
    result = ga(cost, heurx.Bits(30), max_evaluations=budget)
    assert len(cost.rows) <= budget
    assert result.objective == min(map(Recorded(), cost.rows))


@pytest.mark.parametrize("selection", ["tournament", "rank", "roulette"])
def test_nan_is_never_the_best(selection):
    def cost(bits):
        return math.nan if bits[0] == 0 else bits.sum()

    assert ga(cost, heurx.Bits(6), max_evaluations=500, selection=selection).objective == 1


def test_a_seed_and_a_worker_count_fix_the_result():
    def run():
        options = {"population": 9}
        return ga(lambda x: abs(x).sum(), heurx.Reals(4, -1, 1), options, max_evaluations=2500, workers=3)

    assert run().solution == run().solution


def test_a_population_that_cannot_fit_is_refused():
    with pytest.raises(heurx.InputError, match="GiB"):
        ga(lambda x: x[0], heurx.Reals(10_000), {"population": 10**6}, max_evaluations=10)
