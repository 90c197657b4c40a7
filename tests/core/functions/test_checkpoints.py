import multiprocessing
import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import heurx
from heurx import Choice, InputError, Integer, Real, Space

SPACE = Space(a=Real(-5, 5), n=Integer(0, 9), c=Choice("x", "y"))
SETTINGS = {"max_evaluations": 80, "seed": 1}


@pytest.fixture(autouse=True)
def _uncompiled():
    with heurx.interpreted():
        yield


def bowl(x):
    return (x.a - 1) ** 2 * (1 + x.n) + (x.n - 3) ** 2 + (x.c == "x")


class Counted:
    """With noise that depends on how often a point has been called, so that a wrong repeat would show."""

    def __init__(self):
        self.calls, self.fails_at = Counter(), None

    def __call__(self, x):
        if self.calls.total() == self.fails_at:
            raise OSError("the power is off")
        self.calls[x] += 1
        return bowl(x) + 0.1 * self.calls[x]


@pytest.mark.parametrize(
    "more", [{}, {"noisy": True}, {"search": "sa"}, {"violation": {"cap": lambda x: x.a}}]
)
def test_a_run_that_breaks_ten_times_equals_an_undisturbed_one(tmp_path, more):
    whole, broken = Counted(), Counted()
    expected = heurx.minimize(whole, SPACE, **SETTINGS, **more)
    for broken.fails_at in [*sorted(np.random.default_rng(0).choice(76, 9, replace=False)), 79]:
        with pytest.raises(OSError, match="power"):
            heurx.minimize(broken, SPACE, checkpoint=tmp_path / "run.db", **SETTINGS, **more)
    broken.fails_at = None
    for _ in range(2):
        result = heurx.minimize(broken, SPACE, checkpoint=tmp_path / "run.db", **SETTINGS, **more)
        assert (result.objective, result.solution, result.metrics) == (
            expected.objective,
            expected.solution,
            expected.metrics,
        )
        assert broken.calls == whole.calls and result.evaluations == expected.evaluations


def _dies(x, folder):
    with Path(folder, "calls").open("a") as log:
        if log.tell() == 50 and not Path(folder, "died").exists():
            Path(folder, "died").touch()
            os._exit(9)
        log.write(".")
    return bowl(x)


def test_a_process_that_dies_without_cleaning_up_loses_no_call(tmp_path):
    def run():
        return heurx.minimize(_dies, SPACE, args=(str(tmp_path),), checkpoint=tmp_path / "run.db", **SETTINGS)

    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("the test's own function cannot be sent to a spawned process")
    (process := multiprocessing.get_context("fork").Process(target=run)).start()
    process.join()
    assert process.exitcode == 9
    assert run().solution == heurx.minimize(bowl, SPACE, **SETTINGS).solution
    assert (tmp_path / "calls").stat().st_size == 80


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"encoding": Space(a=Real(-5, 6), n=Integer(0, 9), c=Choice("x", "y"))}, "space"),
        ({"encoding": Space(a=Real(-5, 5), n=Integer(0, 9), c=Choice("y", "x"))}, "space"),
        ({"seed": 2}, "seed"),
        ({"max_evaluations": 81}, "budget"),
        ({"noisy": True}, "noisy"),
        ({"args": (np.ones(3),)}, "args"),
        ({"search": "sa"}, "search"),
        ({"batch_size": 4}, "batch_size"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused_and_kept(tmp_path, change, word):
    settings = {"encoding": SPACE, "checkpoint": tmp_path / "run.db", "args": (np.zeros(3),), **SETTINGS}
    cost = lambda x, data: bowl(x)  # noqa: E731
    heurx.minimize(cost, **settings)
    before = (tmp_path / "run.db").read_bytes()
    with pytest.raises(InputError, match=f"another run: its {word}"):
        heurx.minimize(cost, **settings | change)
    assert (tmp_path / "run.db").read_bytes() == before


def test_without_a_seed_it_resumes_with_its_own_and_warns_of_a_changed_function(tmp_path):
    first = heurx.minimize(bowl, SPACE, checkpoint=tmp_path / "run.db", max_evaluations=30)
    with pytest.warns(RuntimeWarning, match="function has changed"):
        again = heurx.minimize(lambda x: 1 / 0, SPACE, checkpoint=tmp_path / "run.db", max_evaluations=30)
    assert (again.seed, again.solution) == (first.seed, first.solution)


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database.\n" * 20)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE mine (a)")
    heurx.minimize(bowl, SPACE, checkpoint=tmp_path / "later.db", max_evaluations=5)
    with closing(sqlite3.connect(tmp_path / "later.db")) as later:
        later.execute("PRAGMA user_version = 2")
    for name, words in {"notes.txt": "other file", "other.db": "no heurx", "later.db": "upgrade"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=words):
            heurx.minimize(bowl, SPACE, checkpoint=tmp_path / name, max_evaluations=5)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(InputError, match="folder that exists"):
        heurx.minimize(bowl, SPACE, checkpoint=tmp_path / "missing/run.db", max_evaluations=5)


def test_an_optimizer_resumes_and_keeps_a_second_run_out(tmp_path):
    asked = []
    for batches in (4, 1000):
        with heurx.Optimizer(SPACE, checkpoint=tmp_path / "run.db", **SETTINGS) as optimizer:
            if batches == 4:
                with pytest.raises(InputError, match="another run is using it"):
                    heurx.Optimizer(SPACE, checkpoint=tmp_path / "run.db", **SETTINGS)
            while (batch := optimizer.ask()) and (batches := batches - 1):
                asked += batch
                optimizer.tell(map(bowl, batch))
    assert len(asked) == len(set(asked)) == 80
    assert optimizer.result.solution == heurx.minimize(bowl, SPACE, **SETTINGS).solution


def test_a_run_resumes_from_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "run.db")) as database:
        database.executescript(Path(__file__).with_name("checkpoint-1.sql").read_text())
    space, settings = Space(a=Real(0, 1), c=Choice("x", "y")), {"max_evaluations": 3, "catch": RuntimeError}
    with pytest.warns(RuntimeWarning, match="the 3 calls in it"):
        result = heurx.minimize(lambda x: 9.0, space, checkpoint=tmp_path / "run.db", **settings)
    assert (result.seed, result.objective) == (1, 0.639172242618396)
    assert result.solution == {"a": 0.639172242618396, "c": "y"}
