import functools
import itertools
import math
import sys
import time

import numba
import numpy as np
import pytest

import heurx
from heurx import Bits, Permutation, Reals

SEARCHES = ["hill-climbing", "sa", "tabu", "ga", "grasp", "ils"]
WEIGHTS = np.random.default_rng(0).integers(1, 100, (12, 12))
ENCODINGS = [Permutation(7), Bits(12), Reals(4, -3, 3)]


def rugged(x):
    return float(np.sin(x * WEIGHTS[0, : len(x)]) @ WEIGHTS[1, : len(x)])


class Recorded:
    def __init__(self, function):
        self.function, self.values = function, []

    def __call__(self, x):
        self.values.append(self.function(x))
        return self.values[-1]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("encoding", ENCODINGS, ids=lambda encoding: encoding.name)
def test_calls_are_counted_and_costs_are_exact(search, encoding):
    for limit in (1, 2, 3, 50, 2000):
        cost = Recorded(rugged)
        result = heurx.minimize(cost, encoding, search, max_evaluations=limit, seed=limit)
        assert len(cost.values) == result.evaluations <= limit
        assert result.objective == rugged(np.array(result.solution)) == result.trace["best"][-1]
        assert set(result.trace["current"]) <= set(cost.values)
        assert result.objective == pytest.approx(min(cost.values), rel=1e-14)


@pytest.mark.parametrize("search", SEARCHES)
def test_maximising_is_minimising_the_negative(search):
    up, down = Recorded(rugged), Recorded(lambda x: -rugged(x))
    most = heurx.maximize(up, Permutation(7), search, max_evaluations=500, seed=3)
    least = heurx.minimize(down, Permutation(7), search, max_evaluations=500, seed=3)
    assert up.values == [-value for value in down.values]
    assert (most.solution, most.objective, most.sense) == (least.solution, -least.objective, "maximize")


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("useless", [math.nan, math.inf])
def test_nan_and_infinity_are_never_the_best_and_are_left_behind(search, useless):
    def cost(x):
        return useless if x[0] else x.sum()

    result = heurx.minimize(cost, Bits(12), search, max_evaluations=3000, seed=1, start=[1] * 12)
    assert result.objective == 0


@pytest.mark.parametrize("search", SEARCHES)
def test_an_error_reaches_the_user_and_so_does_a_cost_that_is_never_finite(search):
    calls = itertools.count()
    with pytest.raises(ZeroDivisionError):
        heurx.minimize(lambda x: 1 / (next(calls) - 40), Bits(12), search, max_evaluations=100)
    with pytest.raises(heurx.InputError, match="finite"):
        heurx.minimize(lambda x: math.nan, Bits(12), search, max_evaluations=100)


def test_ctrl_c_in_the_function_returns_the_best_so_far():
    def cost(x):
        if len(seen) == 60:
            seen.append(math.inf)
            raise KeyboardInterrupt
        seen.append(rugged(x))
        return seen[-1]

    seen = []
    result = heurx.minimize(cost, Reals(4, -3, 3), "hill-climbing", max_evaluations=1000, seed=1)
    assert (result.stop_reason, result.objective) == ("interrupted", min(seen))


def test_the_function_may_keep_and_change_its_argument():
    def vandal(x):
        kept.append(x)
        cost = rugged(x)
        x[:] = 0
        return cost

    kept = []
    results = [heurx.minimize(f, Permutation(7), "sa", max_evaluations=300, seed=1) for f in (vandal, rugged)]
    assert results[0].solution == results[1].solution and len({id(x) for x in kept}) == 300


def test_plain_python_keeps_its_meaning():
    assert heurx.maximize(sum, Bits(300), "hill-climbing", max_evaluations=9000, seed=1).objective == 300
    huge = heurx.maximize(lambda x: 2**70 + 2**60 * int(x[0]) + 1, Bits(1), "sa", max_evaluations=20)
    assert huge.objective == 2**70 + 2**60 + 1
    listed = heurx.minimize(lambda x: (x + x).index(0), Permutation(5), as_list=True, max_evaluations=200)
    assert listed.objective == 0
    assert heurx.minimize(functools.partial(np.dot, [1, -1]), Bits(2), max_evaluations=50).solution == [0, 1]


@pytest.mark.parametrize("returned", [None, (1.0, 2.0), "3", np.ones(2), 1j])
def test_what_is_not_a_number_is_refused(returned):
    with pytest.raises(heurx.InputError, match="<lambda> returned"):
        heurx.minimize(lambda x: returned, Bits(3), "sa", max_evaluations=10)


def test_a_slow_construction_is_part_of_the_time_limit(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(sys.modules["heurx.compiler.overhead"], "now", lambda: now[0])

    def cost(x):
        now[0] += 0.01 if now[0] else 0.5
        time.sleep(0.002)
        return rugged(x)

    result = heurx.minimize(cost, Bits(12), "sa", time_limit=1, seed=1)
    assert result.seconds.construct == 0.5 and 1 <= now[0] < 1.4


TARGET = np.arange(6)


def mismatches(x):
    wrong = 0
    for index in range(len(x)):
        wrong += x[index] != TARGET[index]
    x[0] = 99
    return wrong


def test_a_marked_function_is_compiled_and_sees_todays_globals(monkeypatch):
    for target, marked in (
        (np.arange(6), heurx.helper(mismatches)),
        (np.arange(6)[::-1].copy(), numba.njit(mismatches)),
    ):
        monkeypatch.setitem(globals(), "TARGET", target)
        composition = heurx.compose(
            heurx.CostFunction(marked, Permutation(6)), "hill-climbing", neighbourhood="swap"
        )
        assert type(composition.instance.solution().function).__name__ == "_CompiledMeasure"
        assert composition.run(max_evaluations=500, seed=1).solution == target.tolist()


def placed(x):
    return WEIGHTS[np.arange(len(x)), x].sum()


def traded(x, a, b):
    return WEIGHTS[a, x[b]] + WEIGHTS[b, x[a]] - WEIGHTS[a, x[a]] - WEIGHTS[b, x[b]]


@pytest.mark.parametrize("solve", [heurx.minimize, heurx.maximize])
@pytest.mark.parametrize("violation", [None, lambda x: x[0] - x[1]])
def test_a_delta_replaces_evaluations_without_changing_the_answer(solve, violation):
    allowed = (np.array(p) for p in itertools.permutations(range(6)) if not violation or violation(p) <= 0)
    best = (min if solve is heurx.minimize else max)(map(placed, allowed))
    cost = Recorded(placed)
    with heurx.interpreted():
        result = solve(
            cost,
            Permutation(6),
            "tabu",
            deltas={"swap": traded},
            violation=violation,
            max_evaluations=1000,
            seed=1,
        )
    assert result.objective == best and len(cost.values) < (300 if violation else 30)


def test_a_marked_delta_compiles_beside_a_plain_cost_and_violation():
    best = min(placed(np.array(p)) for p in itertools.permutations(range(6)) if p[0] < p[1])
    extras = {"deltas": {"swap": heurx.helper(traded)}, "violation": lambda x: x[0] - x[1]}
    assert (
        heurx.minimize(placed, Permutation(6), "sa", **extras, max_evaluations=3000, seed=1).objective == best
    )


def test_a_delta_cannot_change_the_solution():
    with pytest.raises(ValueError, match="read-only"), heurx.interpreted():
        heurx.minimize(placed, Permutation(6), deltas={"swap": lambda x, a, b: x.fill(0)}, max_evaluations=9)


@pytest.mark.parametrize("search", SEARCHES)
def test_constraints_need_no_tuning_at_any_scale(search):
    profits, weights = WEIGHTS[2, :9], WEIGHTS[3, :9]
    best = max(profits @ x for x in itertools.product((0, 1), repeat=9) if weights @ x <= 150)
    for scale in (1e-9, 1e9):
        with heurx.interpreted():
            result = heurx.maximize(
                lambda x: profits @ x,
                Bits(9),
                search,
                violation=lambda x, scale=scale: scale * (weights @ x - 150),
                max_evaluations=1200,
                seed=1,
            )
        assert result.feasible and result.objective == best


def test_an_optimum_on_a_constraint_is_approached_from_within():
    result = heurx.minimize(
        lambda x: x @ x, Reals(4, -5, 5), violation=lambda x: 2 - x.sum(), max_evaluations=20_000, seed=1
    )
    assert result.feasible and 1 - 1e-12 <= result.objective < 1.001


def test_without_a_feasible_solution_the_least_violating_is_returned_as_infeasible():
    with heurx.interpreted():
        result = heurx.minimize(sum, Bits(5), violation=lambda x: 7 - x.sum(), max_evaluations=300, seed=1)
    assert (result.feasible, result.solution, result.metrics) == (False, [1] * 5, {"violation": 2})


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    "encoding", [Permutation(1), Permutation(2), Bits(1), Reals(1), Reals(2, 1, 1)], ids=repr
)
def test_tiny_and_flat_problems_end(search, encoding):
    assert heurx.minimize(lambda x: 7, encoding, search, max_iterations=20, seed=1).objective == 7


@pytest.mark.parametrize(
    ("arguments", "named", "message"),
    [
        ((5, Bits(3)), {}, "cost cannot be 5"),
        ((sum, 3), {}, "solutions cannot be 3"),
        ((sum, Bits(0)), {}, "at least 1"),
        ((sum, Bits(3)), {"deltas": {"swap": sum}}, "choose from exchange, flip"),
        ((sum, Bits(3)), {"deltas": sum}, "which move"),
        ((sum, Bits(3)), {"max_evals": 9}, "did you mean 'max_evaluations'"),
    ],
)
def test_bad_arguments_are_named(arguments, named, message):
    with pytest.raises(heurx.InputError, match=message):
        heurx.minimize(*arguments, **named)
