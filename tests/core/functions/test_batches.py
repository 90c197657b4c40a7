"""Vectorized functions, processes, executors, and ask and tell."""

import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import heurx
from heurx import Choice, InputError, Integer, Real, Reals, Space

SPACE = Space(a=Real(1e-3, 10, log=True), n=Integer(0, 9), c=Choice("x", "y"), v=Reals(2, -1, 1))
SETTINGS = {"max_evaluations": 120, "seed": 3}


@pytest.fixture(autouse=True)
def _uncompiled():
    with heurx.interpreted():
        yield


def cost(x, centre=1):
    """It suits one solution and many."""
    return (x.a - centre) * (x.a - centre) * (1 + x.n) + abs(x.n - 3) + (x.c == "x") + abs(x.v).sum(axis=-1)


def outcome(result):
    return result.objective, result.solution, result.evaluations


def told(encoding, function, **settings):
    with heurx.Optimizer(encoding, **settings) as optimizer:
        while batch := optimizer.ask():
            optimizer.tell([function(x) for x in batch])
    return optimizer.result


def test_every_way_to_call_gives_the_same_result():
    plain = outcome(heurx.minimize(cost, SPACE, **SETTINGS))
    assert outcome(heurx.minimize(cost, SPACE, vectorized=True, **SETTINGS)) == plain
    assert outcome(told(SPACE, cost, **SETTINGS)) == plain
    assert (
        outcome(heurx.minimize(lambda x, c: cost(x, c), SPACE, args=(1,), processes=2, **SETTINGS)) == plain
    )
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(2) as executor:
            for vectorized in (False, True):
                result = heurx.minimize(
                    lambda x: cost(x), SPACE, executor=executor, vectorized=vectorized, **SETTINGS
                )
                assert outcome(result) == plain
    assert not multiprocessing.active_children()


def test_a_batch_size_fixes_the_result_whatever_makes_the_calls():
    plain = outcome(heurx.minimize(cost, SPACE, batch_size=6, **SETTINGS))
    with ThreadPoolExecutor(3) as executor:
        assert outcome(heurx.minimize(cost, SPACE, executor=executor, batch_size=6, **SETTINGS)) == plain


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("batch", [2, 4])
def test_batches_leave_few_processes_idle(size, batch):
    sizes = []
    function = lambda x: sizes.append(len(x)) or np.abs(np.cumsum(x - 1, axis=1)).sum(axis=1) ** 1.5  # noqa: E731
    heurx.minimize(
        function, Reals(size, -5, 5), vectorized=True, batch_size=batch, max_evaluations=400, seed=1
    )
    assert sum(sizes) / sum(-(-count // batch) * batch for count in sizes) > (0.9 if size >= batch else 0.8)


def test_batches_of_a_space_with_an_order_are_full_too():
    sizes, space = [], Space(a=Real(0, 1), n=Integer(1, 16), order=heurx.Permutation(8))
    function = lambda x: sizes.append(len(x.a)) or x.a + x.n + x.order @ np.arange(8)  # noqa: E731
    heurx.minimize(function, space, vectorized=True, max_evaluations=300, seed=1)
    assert sum(count % 2 for count in sizes) < 15


def test_calls_really_overlap():
    meeting, met = threading.Barrier(2), []

    def paired(x):
        met.append(x)
        if len(met) > 1:
            meeting.wait(60)
        return float(x @ x)

    with ThreadPoolExecutor(2) as executor:
        heurx.minimize(paired, Reals(3, -1, 1), "cma-es", executor=executor, max_evaluations=17, seed=1)
    assert len(met) == 17


def test_dask_makes_every_repeat_of_a_noisy_call():
    from distributed import Client

    with Client(processes=False, n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        noisy = lambda x: cost(x) + np.random.default_rng().normal()  # noqa: E731
        result = heurx.minimize(noisy, SPACE, executor=client.get_executor(), noisy=True, max_evaluations=40)
    low, high = result.metrics["interval"]
    assert low < high and result.evaluations == 40


def test_lambdas_reach_spawned_processes(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import multiprocessing, os, heurx\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    space = heurx.Space(a=heurx.Real(0, 1), f=heurx.Choice(lambda a: a + 1, lambda a: a))\n"
        "    parent = os.getpid()\n"
        "    cost = lambda x: x.f(x.a) + 100 * (os.getpid() == parent)\n"
        "    print(heurx.minimize(cost, space, processes=2, max_evaluations=60, seed=1).objective)\n"
    )
    environment = os.environ | {"HEURX_INTERPRET": "1"}
    assert float(subprocess.check_output([sys.executable, script], env=environment, timeout=300)) == 0


def test_errors_and_crashes_in_a_process_keep_the_best_so_far():
    def fails(x):
        if x.n == 2:
            raise KeyError("two")
        return cost(x)

    with pytest.raises(KeyError, match="two") as caught:
        heurx.minimize(fails, SPACE, processes=2, **SETTINGS)
    assert caught.value.heurx_result.objective == cost(caught.value.heurx_result.x)
    with pytest.raises(heurx.HeurxError, match="ended abruptly") as caught:
        heurx.minimize(lambda x: os._exit(1) if x.n == 2 else cost(x), SPACE, processes=2, **SETTINGS)
    assert caught.value.heurx_result.feasible and not multiprocessing.active_children()


def test_a_vectorized_function_must_give_a_number_for_each_row():
    with pytest.raises(InputError, match="one number for each row"):
        heurx.minimize(lambda x: np.sum(x**2), Reals(3, 0, 1), vectorized=True, max_evaluations=20)


def test_an_optimizer_can_be_left_early_and_survives_a_slip():
    threads = threading.active_count()
    with heurx.Optimizer(heurx.Permutation(6), maximize=True, batch_size=4, **SETTINGS) as optimizer:
        costs = []
        for _ in range(3):
            batch = optimizer.ask()
            assert [x.tolist() for x in optimizer.ask()] == [x.tolist() for x in batch]
            with pytest.raises(InputError, match="one for each solution"):
                optimizer.tell([1.0] * 9)
            with pytest.raises(InputError, match="still going"):
                _ = optimizer.result
            costs += (new := [int(x[0] * 10 + x[1]) for x in batch])
            optimizer.tell(new)
    assert (optimizer.result.objective, optimizer.result.stop_reason) == (max(costs), "interrupted")
    assert optimizer.ask() == [] and threading.active_count() == threads


def test_an_optimizer_is_told_violations_and_failures():
    with heurx.Optimizer(Reals(2, -5, 5), violation=["cap"], max_evaluations=500, seed=1) as optimizer:
        while batch := optimizer.ask():
            optimizer.tell([None if x[1] < -4 else x @ x for x in batch], [{"cap": 1 - x[0]} for x in batch])
    assert optimizer.result.objective == pytest.approx(1, abs=1e-3)
    assert optimizer.result.metrics["violations"] == {"cap": 0}
    with pytest.raises(InputError, match="max_evaluations"):
        heurx.Optimizer(Reals(2, -5, 5), max_evaluations=0)
