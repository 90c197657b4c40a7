"""The run's promises, on problems and functions as users write them, mistakes included."""

import itertools
import math
import os
import signal
import threading

import numpy as np
import pytest

import heurx
from heurx import ContractError, compiled, component
from heurx.engine import signals
from support import Assignment, AssignmentInstance, Trades

SEARCHES = ["hill-climbing", "sa", "tabu", "ga", "ils", "grasp"]
WEIGHTS = np.arange(1, 11)
ASYMMETRIC = np.random.default_rng(0).random((9, 9))


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


def failing_on(call, failure, seen):
    def cost(x):
        if len(seen) + 1 == call:
            return failure()
        seen.append(int(WEIGHTS @ x))
        return seen[-1]

    return cost


def crash():
    raise RuntimeError("the simulator broke")


@pytest.mark.parametrize("search", SEARCHES)
def test_an_error_reaches_the_user_with_the_best_so_far(search):
    seen = []
    with pytest.raises(RuntimeError, match="heurx_result") as raised:
        heurx.minimize(
            failing_on(60, crash, seen), heurx.Permutation(10), search, max_evaluations=999, seed=1
        )
    kept = raised.value.heurx_result
    assert (kept.objective, WEIGHTS @ kept.solution, kept.stop_reason) == (min(seen), min(seen), "error")


@pytest.mark.parametrize("failure", [crash, lambda: math.nan, lambda: math.inf])
def test_a_last_call_that_fails_loses_nothing(failure):
    seen = []
    with pytest.warns(RuntimeWarning, match="recomputing the result"):
        result = heurx.minimize(
            failing_on(1100, failure, seen), heurx.Bits(10), "sa", max_evaluations=1100, seed=1
        )
    assert (result.objective, WEIGHTS @ result.solution, result.feasible) == (min(seen), min(seen), True)


def test_a_hangup_stops_the_program_and_keeps_the_best():
    def hang_up():
        os.kill(os.getpid(), signal.SIGHUP)
        return 10**6

    seen, before = [], signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with pytest.raises(heurx.Hangup) as raised:
        heurx.minimize(failing_on(60, hang_up, seen), heurx.Permutation(10), "sa", time_limit=600, seed=1)
    assert signal.signal(signal.SIGHUP, before) == signal.SIG_DFL
    assert (raised.value.heurx_result.objective, raised.value.heurx_result.stop_reason) == (
        min(seen),
        "interrupted",
    )


def test_the_clock_is_read_even_if_the_alarm_never_gets_a_turn(monkeypatch):
    woken = threading.Event()
    monkeypatch.setattr(signals.Signals, "watch", lambda self, seconds: woken.wait())
    monkeypatch.setattr(signals.Signals, "wake", lambda self: woken.set())
    result = heurx.minimize(sum, heurx.Bits(10), "sa", time_limit=0.05, max_evaluations=10**6)
    assert result.stop_reason == "time-limit"


def length(order):
    return ASYMMETRIC[order, np.roll(order, -1)].sum()


def after_reversal(order, first, last):
    return length(np.r_[order[:first], order[first : last + 1][::-1], order[last + 1 :]])


def as_if_symmetric(order, first, last):
    before, after = order[first - 1], order[(last + 1) % len(order)]
    added = ASYMMETRIC[before, order[last]] + ASYMMETRIC[order[first], after]
    return added - ASYMMETRIC[before, order[first]] - ASYMMETRIC[order[last], after]


@pytest.mark.parametrize("delta", [as_if_symmetric, after_reversal])
@pytest.mark.parametrize("search", ["hill-climbing", "sa", "tabu", "ils"])
def test_a_wrong_delta_is_an_early_error_that_names_the_move(search, delta):
    start = min(([0, *rest, 6, 7, 8] for rest in itertools.permutations(range(1, 6))), key=length)
    with pytest.raises(
        ContractError, match=rf"reverse: {delta.__name__} reported .* move \(\d, \d\)"
    ) as raised:
        heurx.minimize(
            length,
            heurx.Permutation(9),
            search,
            deltas={"reverse": delta},
            start=start,
            time_limit=600,
            seed=1,
        )
    kept = raised.value.heurx_result
    assert kept.evaluations < 50
    assert length(kept.solution) <= length(start) + 1e-12 or kept.solution != start


def test_a_right_delta_in_single_precision_raises_no_alarm_and_calls_stay_within_the_budget():
    weights, calls = np.random.default_rng(1).random(30).astype(np.float32), []

    def cost(x):
        calls.append(1)
        return (weights * x.astype(np.float32)).sum()

    deltas = {"flip": lambda x, bit: weights[bit] * np.float32(1 - 2 * x[bit])}
    for budget in (2, 5, 9, 2000):
        calls.clear()
        result = heurx.minimize(cost, heurx.Bits(30), "sa", deltas=deltas, max_evaluations=budget, seed=1)
        assert len(calls) <= result.evaluations == budget
    assert result.objective == 0


@compiled
class Tiring(Trades):
    """Right for as long as the early checks look."""

    calls: int = heurx.state(0)

    def delta(self, move):
        self.calls += 1
        return Trades.delta(self, move) - 50.0 * (self.calls > 300)


@component
class Tires:
    def build(self, scene):
        scene.on_begin(lambda: setattr(scene.run.checks, "tried", 38))
        return Tiring(scene.solution)


def test_a_delta_that_goes_wrong_late_is_an_error_and_the_start_is_not_made_worse():
    instance = AssignmentInstance()
    start = heurx.compose(instance, "ils").run(max_evaluations=9000, seed=1)
    composition = heurx.compose(instance, "sa", neighbourhood=Tires())
    with pytest.raises(ContractError, match="the deltas of Tires added up") as raised:
        composition.run(max_evaluations=1500, start=start, target=-1e9, seed=1)
    kept = raised.value.heurx_result
    assert kept.objective == instance.cost(kept.solution) <= start.objective
    with pytest.raises(ContractError, match=r"Tires: Tiring.delta reported .* for the move \("):
        composition.run(max_evaluations=1500, check=True, seed=1)


def test_a_target_that_a_noisy_function_met_only_once_is_not_called_reached():
    values = iter([5, 5, 0])
    result = heurx.minimize(lambda x: next(values, 5), heurx.Bits(4), "hill-climbing", target=1, seed=1)
    assert (result.objective, result.stop_reason) == (5, "target-unconfirmed")


@compiled
class FirstStays(Assignment):
    def repair(self, row, rng):
        row[np.argmax(row == 0)], row[0] = row[0], 0


def test_a_start_is_repaired():
    instance = AssignmentInstance(5)
    instance.solution = lambda: FirstStays(instance.encoding.row(), instance.costs)
    assert heurx.compose(instance, "sa").run(start=[4, 3, 2, 1, 0], max_evaluations=1).solution[0] == 0


@pytest.mark.parametrize("search", SEARCHES)
def test_a_change_of_one_counts_however_large_the_cost(search):
    result = heurx.minimize(
        lambda x: 10**15 + int(x.sum()), heurx.Bits(12), search, max_evaluations=2000, target=10**15, seed=1
    )
    assert result.objective == 10**15


PROFITS, LOADS = (
    np.random.default_rng(2).integers(1, 30, 12),
    np.random.default_rng(3).integers(1, 9, (2, 12)),
)
LOADS[1] *= 1000
CAPACITIES = LOADS.sum(axis=1) // 3


@compiled
class Packing(heurx.Constrained):
    def measure(self):
        for rule in range(2):
            self.violations[rule] = (LOADS[rule] * self.values).sum() - CAPACITIES[rule]
        return -float((PROFITS * self.values).sum())


@compiled
class Packs(heurx.Flips):
    solution: Packing

    def delta(self, move):
        sign = 1 - 2 * int(self.values[move[0]])
        delta = -float(sign * PROFITS[move[0]])
        for rule in range(2):
            over = (LOADS[rule] * self.values).sum() - CAPACITIES[rule]
            delta += self.solution.charge(max(0, over + sign * LOADS[rule, move[0]]) - max(0, over), rule)
        return delta

    def apply(self, move):
        self.make(move)
        self.solution.violation = np.maximum(0, (LOADS * self.values).sum(axis=1) - CAPACITIES).sum()


@component
class Pack:
    def build(self, scene):
        return Packs(scene.solution.values, scene.solution)


class TwoKnapsacks(heurx.Instance):
    encoding, maximize = heurx.Bits(12), True

    def solution(self):
        self.latest = Packing(self.encoding.row(), rules=2)
        return self.latest


@pytest.mark.parametrize("moves", ["flip", Pack()], ids=["evaluated", "delta"])
@pytest.mark.parametrize("search", ["sa", "tabu", "ils"])
def test_a_hand_written_solution_gets_a_weight_for_each_rule(search, moves):
    rows = np.array(list(itertools.product((0, 1), repeat=12)))
    optimum = (rows @ PROFITS)[(rows @ LOADS.T <= CAPACITIES).all(axis=1)].max()
    instance = TwoKnapsacks()
    instance.checksum = lambda: "fixed"
    result = heurx.compose(instance, search, neighbourhood=moves).run(max_evaluations=6000, seed=1)
    assert (result.objective, result.feasible) == (optimum, True)
    adapts = result.composition["stages"][0]["penalty"][0]["name"] == "adaptive"
    assert adapts == (search != "ils") == (instance.latest.weights[0] > instance.latest.weights[1])
