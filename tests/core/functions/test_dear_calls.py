"""Memory, failures, noise, named rules and stopping."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest

import heurx
from heurx import Choice, InputError, Integer, Real, Reals, Space
from heurx.functions.noise import interval_of

SPACE = Space(a=Real(-5, 5), n=Integer(0, 9), c=Choice("x", "y"))


@pytest.fixture(autouse=True)
def _uncompiled():
    with heurx.interpreted():
        yield


def bowl(x):
    return (x.a - 1) ** 2 + (x.n - 3) ** 2 + (x.c == "x")


@pytest.mark.parametrize("search", ["auto", "sa", "tabu", "ga", "ils"])
def test_no_point_is_called_twice_and_repeats_leave_the_budget_to_new_ones(search):
    seen = []
    space = Space(a=Integer(0, 40), b=Integer(0, 40), c=heurx.Lists(3, 3))
    cost = lambda x: seen.append(repr(x)) or abs(x.a - 3) + abs(x.b - 30) + len(x.c[0])  # noqa: E731
    result = heurx.minimize(cost, space, search, max_evaluations=100, seed=1)
    # Free repeats are limited, and a search that has converged may use them up.
    assert 80 <= len(seen) == len(set(seen)) <= result.evaluations == 100


def test_a_space_with_few_points_still_ends():
    seen = []
    result = heurx.minimize(lambda x: seen.append(x) or x.n, Space(n=Integer(1, 4)), max_evaluations=200)
    assert result.solution == {"n": 1} and sorted(seen) == [(1,), (2,), (3,), (4,)]


def test_slow_calls_are_remembered_under_any_budget_and_the_walk_is_the_same():
    def run(pause):
        seen = []
        cost = lambda x: seen.append(tuple(x)) or time.sleep(pause) or int(x @ [3, -1, 2, -5])  # noqa: E731
        return heurx.minimize(cost, heurx.Bits(4), "sa", max_evaluations=1200, seed=1), seen

    (slow, slow_calls), (quick, _) = run(0.002), run(0)
    assert len(slow_calls) <= 16 + 5
    assert (slow.solution, slow.evaluations, slow.iterations) == (quick.solution, 1200, quick.iterations)


def test_caught_calls_fail_and_others_raise():
    failures = []

    def fragile(x):
        if x.a < 0 or x.n == 4:
            failures.append(x)
            raise RuntimeError("diverged")
        return bowl(x)

    result = heurx.minimize(fragile, SPACE, catch=RuntimeError, max_evaluations=300, seed=1)
    assert result.objective < 1e-6 and result.metrics["failed"] == len(failures) > 0
    with pytest.raises(RuntimeError, match="diverged"):
        heurx.minimize(fragile, SPACE, catch=(KeyError, OSError), max_evaluations=300, seed=1)
    with pytest.raises(InputError, match="raised ZeroDivisionError"):
        heurx.minimize(lambda x: 1 / 0, SPACE, catch=ZeroDivisionError, max_evaluations=20)


@pytest.mark.parametrize("search", ["auto", "sa"])
def test_a_noisy_objective_is_unbiased_and_its_interval_covers_the_truth(search):
    rng, errors, covered, calls = np.random.default_rng(0), [], 0, []

    def noisy(x):
        calls.append(x)
        return 5 - bowl(x) + rng.normal()

    for seed in range(20):
        result = heurx.maximize(noisy, SPACE, search, noisy=True, max_evaluations=100, seed=seed)
        low, high = result.metrics["interval"]
        errors.append(result.objective - (5 - bowl(result.x)))
        covered += low <= 5 - bowl(result.x) <= high
        assert calls[-result.metrics["repeats"] :] == [result.x] * result.metrics["repeats"]
    # The luckiest of a hundred calls would be out by about 2.
    assert abs(np.mean(errors)) < 0.4 and covered >= 16
    assert len(calls) == 20 * 100


@pytest.mark.parametrize("budget", [1, 2, 3, 5, 9])
def test_noise_keeps_within_the_smallest_budgets(budget):
    calls = []
    result = heurx.minimize(lambda x: calls.append(x) or bowl(x), SPACE, noisy=True, max_evaluations=budget)
    assert len(calls) == result.evaluations <= budget and result.objective == pytest.approx(bowl(result.x))


@pytest.mark.parametrize(
    ("count", "quantile"), [(2, 12.706), (5, 2.776), (6, 2.571), (11, 2.228), (121, 1.980)]
)
def test_the_interval_is_students(count, quantile):
    values = np.random.default_rng(count).normal(size=count)
    reach = quantile * values.std(ddof=1) / count**0.5
    assert np.array(interval_of(values)) - values.mean() == pytest.approx([-reach, reach], rel=1e-3)


@pytest.mark.parametrize("evaluations", [400, 1500])
@pytest.mark.parametrize("deltas", [None, {"flip": lambda x, bit: (bit + 1) * (1 - 2 * x[bit])}])
def test_named_rules_are_kept_and_reported(evaluations, deltas):
    rules = {
        "few": lambda x: x.sum() - 3,
        "apart": lambda x: 1000 * (x[1:] & x[:-1]).sum(),
        "odd": lambda x: x[7],
    }
    settings = {"max_evaluations": evaluations, "seed": 2, "deltas": deltas}
    result = heurx.maximize(lambda x: x @ np.arange(1, 9), heurx.Bits(8), violation=rules, **settings)
    assert (result.objective, result.metrics["violations"]) == (15, {"few": 0, "apart": 0, "odd": 0})
    rules["never"] = lambda x: 2.5
    result = heurx.maximize(lambda x: x @ np.arange(1, 9), heurx.Bits(8), violation=rules, **settings)
    assert not result.feasible and result.metrics["violations"]["never"] == result.metrics["violation"] == 2.5


def test_stop_ends_a_chain_at_once_and_the_run_replays():
    calls = []

    def cost(x):
        calls.append(bowl(x))
        return calls[-1]

    result = heurx.minimize(
        cost, SPACE, max_evaluations=500, seed=1, stop=lambda progress: progress.objective < 1
    )
    assert result.stop_reason == "stopped" and calls[-1] < 1 <= min(calls[:-1])
    result = heurx.minimize(bowl, SPACE, max_evaluations=500, seed=1, stop=lambda p: p.evaluations >= 30)
    assert (
        heurx.replay(result, problem=heurx.CostFunction(bowl, SPACE)).evaluations == result.evaluations == 30
    )


def test_progress_ends_with_the_choice_of_auto(capsys):
    result = heurx.minimize(bowl, SPACE, max_evaluations=100, seed=1, progress=True)
    assert capsys.readouterr().err.splitlines()[-1].startswith(f"{result.composition['search']}: best")


def test_x_is_what_the_function_takes_and_a_file_keeps_plain_data(tmp_path):
    space = Space(f=Choice(min, max), v=Reals(2, 0, 1))
    result = heurx.minimize(lambda x: x.f(x.v[0] + 1, 3), space, max_evaluations=60, seed=1)
    assert result.x.f is min and result.x.v.tolist() == result.solution["v"] and result.solution["f"] == "min"
    result.save(tmp_path / "run.json")
    assert heurx.Result.load(tmp_path / "run.json").x == result.solution
    again = heurx.minimize(
        lambda x: x.f(x.v[0] + 1, 3), space, start=tmp_path / "run.json", max_evaluations=1
    )
    assert again.solution == result.solution


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"verbose": True}, "progress"),
        ({"x0": [1]}, "start"),
        ({"checkpiont": "a"}, "checkpoint"),
        ({"catch": "RuntimeError"}, "exception's class"),
        ({"processes": 0}, "at least 1"),
        ({"executor": 2}, "concurrent.futures"),
        ({"stop": 1.5}, "target"),
        ({"violation": [bowl]}, "dict of them"),
        ({"violation": {"rest": 3}}, "violation rest"),
        ({"checkpoint": True}, "give a path"),
    ],
)
def test_mistakes_are_named(settings, words):
    with pytest.raises(InputError, match=words):
        heurx.minimize(bowl, SPACE, max_evaluations=10, **settings)


def test_a_simulator_of_many_values_waits_for_no_compiler(tmp_path):
    code = "import heurx; heurx.minimize(sum, heurx.Reals(150, 0, 1), max_evaluations=700)"
    environment = os.environ | {"HEURX_CACHE": str(tmp_path), "HEURX_INTERPRET": "0"}
    check = f"{code}; import sys; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], env=environment, check=True)
