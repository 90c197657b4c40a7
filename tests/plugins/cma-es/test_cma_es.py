import math

import numpy as np
import pytest

import heurx
from heurx import Choice, Integer, Integers, Real, Reals, Space
from heurx_cma_es.cma.covariance import FullCovariance
from heurx_cma_es.cma.rates import Rates, usual_population

SIZE = 6
ROTATION = np.linalg.qr(np.random.default_rng(0).normal(size=(SIZE, SIZE)))[0]
OPTIMUM = np.linspace(-3, 2, SIZE)
BOX = Reals(SIZE, -5, 5)


@pytest.fixture(autouse=True)
def _uncompiled():
    with heurx.interpreted():
        yield


def ellipsoid(x):
    return np.geomspace(1, 1e6, SIZE) @ (ROTATION @ (x - OPTIMUM)) ** 2


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def rastrigin(x):
    offset = x - OPTIMUM[: len(x)]
    return np.sum(offset**2 + 10 * (1 - np.cos(2 * np.pi * offset)))


def calls_to_solve(cost, encoding, search, most, target=1e-8, **settings):
    result = heurx.minimize(cost, encoding, search, max_evaluations=most, target=target, seed=1, **settings)
    assert result.objective <= target
    return result.evaluations


def test_the_rates_are_those_of_the_tutorial():
    """The values that the reference implementation prints for ten dimensions."""
    rates = Rates(10, usual_population(10), diagonal=False, active=True)
    assert usual_population(10) == 10
    assert rates.recombination == pytest.approx([0.45627, 0.27075, 0.16223, 0.08523, 0.02551], abs=1e-5)
    assert (rates.effective_parents, rates.rank_one) == pytest.approx((3.1673, 0.015284), rel=1e-4)
    assert np.all(rates.weights[5:] < 0)


def test_the_factor_follows_the_textbook_update_of_the_matrix():
    rng, covariance = np.random.default_rng(1), FullCovariance(4)
    covariance.transposed = rng.normal(size=(4, 4))
    noise, rates = rng.normal(size=(6, 4)), 1e-5 * rng.normal(size=6)
    before, steps = covariance.transposed.T @ covariance.transposed, covariance.shaped(noise)
    covariance.learn(1 - rates.sum() / 2, noise, rates / 2)
    expected = (steps.T * rates) @ steps - rates.sum() * before
    assert covariance.transposed.T @ covariance.transposed - before == pytest.approx(expected, abs=1e-7)


def test_active_updates_learn_a_rotated_valley_sooner():
    active = calls_to_solve(ellipsoid, BOX, "cma-es", 10**6, options={"search.population": 10})
    plain = calls_to_solve(ellipsoid, BOX, "cma-es", 10**6, preset="textbook")
    assert active < plain < 4000


def test_a_surrogate_saves_most_calls_on_a_quadratic():
    calls_to_solve(ellipsoid, BOX, "cma-es", 500, options={"search.surrogate": True})


def test_restarts_find_the_best_of_many_basins():
    settings = {"max_evaluations": 12_000, "target": 1e-8, "seed": 1}
    once = heurx.minimize(rastrigin, Reals(2, -5, 5), "cma-es", preset="textbook", **settings)
    assert (once.stop_reason, once.objective > 0.9) == ("finished", True)
    assert heurx.minimize(rastrigin, Reals(2, -5, 5), "cma-es", **settings).stop_reason == "target"


def test_many_values_get_a_diagonal_matrix_that_learns_their_scales():
    scales = np.geomspace(1, 1e4, 110)
    result = heurx.minimize(
        lambda x: (x - 1) ** 2 @ scales,
        Reals(110, -5, 5),
        "cma-es",
        max_evaluations=16_000,
        seed=1,
        vectorized=True,
    )
    assert result.composition["stages"][0]["search"][0]["options"]["covariance"] == "diagonal"
    assert result.objective < 1


@pytest.mark.parametrize("search", ["cma-es", "quasi-newton", "coordinate-search", "auto"])
def test_an_optimum_on_the_bounds_is_met_exactly_and_none_is_passed(search):
    def cost(x):
        assert np.all(abs(x) <= 1)
        return np.sum((x - [3, -3, 0.5, -0.25]) ** 2) - 8

    result = heurx.minimize(cost, Reals(4, -1, 1), search, max_evaluations=900, target=1e-8, seed=1)
    assert result.solution[:2] == [1, -1]
    assert result.solution[2:] == pytest.approx([0.5, -0.25], abs=1e-3)


@pytest.mark.parametrize("search", ["cma-es", "quasi-newton", "auto"])
def test_an_optimum_far_away_is_found_without_bounds(search):
    calls_to_solve(lambda x: np.sum((x - 4000) ** 2), Reals(3, [None, 0, None]), search, 2000, target=1e-6)


@pytest.mark.parametrize("search", ["cma-es", "quasi-newton", "coordinate-search", "one-plus-lambda", "auto"])
@pytest.mark.parametrize(
    "cost",
    [
        lambda x: 1.0,
        lambda x: math.nan if x[0] > 1 else float(x @ x),
        lambda x: 1e300 * math.tanh(x[0]),
        lambda x: -x[1],
    ],
    ids=["flat", "holes", "huge", "bottomless"],
)
@pytest.mark.filterwarnings("error")
def test_awkward_costs_end_with_a_true_result(search, cost):
    encoding = Reals(low=[-5, 0, 2], high=[5, None, 2])
    result = heurx.minimize(cost, encoding, search, max_evaluations=300, seed=2)
    assert result.objective == cost(result.x) and encoding.fault(result.x) is None


def test_quasi_newton_needs_few_calls_on_smooth_costs():
    calls_to_solve(ellipsoid, BOX, "quasi-newton", 400)
    calls_to_solve(rosenbrock, BOX, "quasi-newton", 1500)


def test_coordinate_search_finds_the_global_minimum_of_a_separable_cost():
    calls_to_solve(rastrigin, BOX, "coordinate-search", 700)


def test_in_a_chain_specialists_give_way_where_they_are_of_no_use():
    searches = []

    def steps(x):
        return np.sum(np.floor(abs(ROTATION @ x)) ** 2) + 1

    heurx.minimize(steps, BOX, max_evaluations=600, seed=1, stop=lambda p: searches.append(p.search))
    assert searches.index("cma-es") < 80 and len(set(searches)) == 3


def test_integers_keep_moving_until_each_is_right():
    wanted = np.array([7, -30, 0, 99, 12])
    valley = np.eye(5) + 0.6
    calls_to_solve(lambda x: np.sum((valley @ (x - wanted)) ** 2), Integers(5, -100, 100), "cma-es", 800)


def test_every_kind_of_member_is_searched():
    space = Space(
        rate=Real(1e-6, 1, log=True), n=Integer(1, 16), c=Choice("a", "b", "c"), p=heurx.Permutation(5)
    )

    def cost(x):
        return (math.log10(x.rate) + 4) ** 2 + abs(x.n - 11) + (x.c != "b") + np.sum(x.p != [4, 2, 0, 1, 3])

    result = heurx.minimize(cost, space, max_evaluations=500, seed=1)
    assert (result.composition["search"], result.objective < 1e-3) == ("cma-es", True)


def test_each_rule_gets_a_weight_of_its_own_scale():
    """The nearest point to (3, 3, 3, 3) with x0 + x1 <= 2 and x2 <= 1 is (1, 1, 1, 3)."""
    rules = {"sum": lambda x: 1e6 * (x[0] + x[1] - 2), "cap": lambda x: 1e-6 * (x[2] - 1)}
    result = heurx.minimize(
        lambda x: np.sum((x - 3) ** 2), Reals(4, -5, 5), violation=rules, max_evaluations=2000, seed=1
    )
    assert result.feasible and result.objective == pytest.approx(12, abs=1e-4)


@pytest.mark.parametrize("seed", [1, 4, 6])
def test_a_thin_feasible_crescent_beside_a_bound_is_found(seed):
    """Problem g06 of the CEC 2006 suite, whose optimum is -6961.81."""
    rules = {
        "outside": lambda x: 100 - (x[0] - 5) ** 2 - (x[1] - 5) ** 2,
        "inside": lambda x: (x[0] - 6) ** 2 + (x[1] - 5) ** 2 - 82.81,
    }
    cost, box = (lambda x: (x[0] - 10) ** 3 + (x[1] - 20) ** 3), Reals(low=[13, 0], high=[100, 100])
    result = heurx.minimize(cost, box, violation=rules, max_evaluations=4000, target=-6961, seed=seed)
    assert result.feasible and result.stop_reason == "target"


def test_batches_search_any_encoding():
    def misplaced(orders):
        return np.sum(orders != np.arange(10), axis=1)

    result = heurx.minimize(
        misplaced, heurx.Permutation(10), vectorized=True, max_evaluations=1500, target=0, seed=1
    )
    assert (result.composition["search"], result.objective) == ("one-plus-lambda", 0)


@pytest.mark.parametrize(
    ("encoding", "settings", "searches"),
    [
        (BOX, {}, ["coordinate-search", "quasi-newton", "cma-es"]),
        (BOX, {"noisy": True}, ["cma-es"]),
        (BOX, {"violation": sum}, ["cma-es"]),
        (Reals(100, 0, 1), {}, ["quasi-newton", "cma-es"]),
        (Integers(3, low=0, high=9), {}, ["coordinate-search", "cma-es"]),
        (Space(a=Choice(1, 2)), {}, ["sa"]),
    ],
)
def test_auto_chains_by_kind_size_and_budget(encoding, settings, searches):
    plan = heurx.compose(heurx.CostFunction(sum, encoding, **settings)).plan(
        heurx.Budget(max_evaluations=600)
    )
    assert [stage.name for stage in plan] == searches


def test_an_encoding_without_numbers_is_refused():
    with pytest.raises(heurx.InputError, match="real numbers or ordered integers"):
        heurx.minimize(sum, heurx.Bits(3), "cma-es")
