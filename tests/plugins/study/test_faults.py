import itertools
import json
import math
import os
import random
import signal
import time

import psutil
import pytest

from heurx_study import Job, StoreError, Study, WorkerError, run_study
from heurx_study.execution import watch
from heurx_study.execution.cores import cores
from study_support import outcomes, saved, started, stored, toy_installed, toy_study, wait_until

resource = pytest.importorskip("resource")
LONG = toy_study({"search.pause": 0.004, "search.sloth": [0, 0.5]}, seeds=100)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    with toy_installed(folder / "site"):
        run_study(LONG, folder, workers=1).close()
    return outcomes(folder)


def launch(tmp_path, study=LONG, workers=1, **options):
    file = saved(study, tmp_path / "study.toml")
    return started("study", "run", file, "--output", tmp_path / "out", "--workers", workers, **options)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_killed_at_twenty_random_moments_a_study_equals_an_undisturbed_one(tmp_path, undisturbed):
    rng, out, counts = random.Random(6), tmp_path / "out", [0]
    for kill in range(20):
        with launch(tmp_path) as study:
            # Every other kill comes among the runs, and the rest while the study starts or opens its store.
            moment = time.monotonic() + (math.inf if kill % 2 else rng.uniform(0.1, 1))
            wait_until(lambda: time.monotonic() > moment or stored(out) > counts[-1])  # noqa: B023
            time.sleep(rng.uniform(0, 0.03))
            workers = psutil.Process(study.pid).children()
            study.kill()
        assert study.returncode == -signal.SIGKILL
        wait_until(lambda: all(map(is_gone, workers)))  # noqa: B023
        counts.append(stored(out))
    assert counts == sorted(counts)
    assert 10 <= counts[-1] < len(undisturbed)
    with run_study(LONG, out, workers=2) as resumed:
        assert resumed.set_aside() == 0
    assert outcomes(out) == undisturbed


def test_three_workers_of_which_one_is_killed_equal_one(tmp_path, undisturbed):
    others = set(psutil.Process().children())

    def kill_a_worker(tally):
        if tally.made == 50:
            (set(psutil.Process().children()) - others).pop().kill()

    run_study(LONG, tmp_path / "out", workers=3, observer=kill_a_worker).close()
    assert outcomes(tmp_path / "out") == undisturbed
    assert set(psutil.Process().children()) <= others


def test_a_full_disk_is_a_clear_error_and_loses_no_stored_run(tmp_path, undisturbed):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    study = launch(tmp_path, preexec_fn=small_disk)
    errors = study.communicate()[1]
    assert study.returncode == 2
    assert "the disk is not full" in errors
    assert "Traceback" not in errors
    kept = {key: value for key, value in outcomes(tmp_path / "out").items() if value != "pending"}
    assert kept
    assert kept.items() < undisturbed.items()
    run_study(LONG, tmp_path / "out", workers=1).close()
    assert outcomes(tmp_path / "out") == undisturbed


def test_a_second_process_is_refused_while_readers_are_not_and_ctrl_c_keeps_the_runs(tmp_path, cli):
    endless = toy_study({"search.pause": 0.02}, seeds=5000, algorithms={"unruly": {}, "hill-climbing": {}})
    with launch(tmp_path, endless, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as first:
        try:
            wait_until(lambda: stored(tmp_path / "out"))
            with pytest.raises(StoreError, match="another process is running the study"):
                run_study(endless, tmp_path / "out")
            status = json.loads(cli("study", "status", tmp_path / "out", "--json").stdout)
        finally:
            first.send_signal(signal.SIGINT)
        assert "the same command goes on" in first.communicate()[1]
    assert first.returncode == 130
    assert 0 < status["done"] <= stored(tmp_path / "out")
    assert "a result is missing" in cli("compare", tmp_path / "out", status=2).stderr


def test_runs_that_fail_hang_or_kill_their_worker_are_recorded_and_the_rest_go_on(tmp_path, cli):
    mischief = ["raise", "hang", "exit", "die", "terminate", "print", "none"]
    options = {"search.mischief": mischief, "search.unless": str(tmp_path / "behave")}
    file = saved(toy_study(options, instances=["random:5"], seeds=1, timeout=2), tmp_path / "study.toml")
    command = "study", "run", file, "--output", tmp_path / "out", "--workers", 1
    assert "2 of 7 runs done, 1 failed, 1 hung, 3 crashed" in cli(*command).stdout
    cli(*command)
    with Study(tmp_path / "out") as study:
        runs = study.runs()
        assert study.set_aside() == 0
    assert [run.status for run in runs] == ["failed", "hung", *["crashed"] * 3, "done", "done"]
    for run, cause in zip(runs, ["ZeroDivisionError", "after 2 s", "status 7", "signal 9"], strict=False):
        assert cause in run.error
    (tmp_path / "behave").touch()
    assert "7 of 7 runs done.\n5 other stored runs are kept" in cli(*command, "--retry-failed").stdout


def test_an_instance_that_changes_midway_stops_the_study_and_blames_no_run(tmp_path):
    (tmp_path / "a.txt").write_text("1 2 3")
    with pytest.raises(WorkerError, match="other data"):
        study = toy_study(instances=[tmp_path / "a.txt"])
        run_study(
            study, tmp_path / "out", workers=1, observer=lambda _: (tmp_path / "a.txt").write_text("1 2")
        )
    assert stored(tmp_path / "out") == 0


@pytest.mark.parametrize(
    ("budget", "pulse", "seconds"),
    [
        ({"max_stall": 9}, lambda second: None, 121),
        ({"max_stall": 9}, lambda second: watch.Pulse(False, min(second, 500)), 620),
        ({"max_stall": 9}, lambda second: watch.Pulse(second <= 300, 0), 421),
        ({"max_stall": 9}, lambda second: watch.Pulse(True, 0), 1801),
        ({"time_limit": 5}, lambda second: watch.Pulse(False, second), 41),
    ],
)
def test_without_a_timeout_silence_or_an_overrun_is_a_hang(monkeypatch, budget, pulse, seconds):
    monkeypatch.setattr(watch, "time", type("Clock", (), {"monotonic": itertools.count().__next__}))
    fields = dict.fromkeys(("setup", "seed", "problem", "source", "is_file", "checksum", "roles", "options"))
    clock = watch.Watch(Job(**fields, budget=budget, code={}, timeout=None, exclusive=False))
    assert next(second for second in itertools.count(1) if clock.complaint(pulse(second))) == seconds


@pytest.mark.skipif(not all(cores().values()), reason="processes cannot be pinned here")
def test_timed_runs_never_share_a_core_even_across_studies(tmp_path):
    diary = tmp_path / "diary"
    study = toy_study({"search.diary": str(diary), "search.pause": 0.1}, seeds=8, budget={"time_limit": 0.01})
    processors = set().union(*list(cores().values())[:2])
    confined = {"preexec_fn": lambda: os.sched_setaffinity(0, processors)}
    for name in "ab":
        (tmp_path / name).mkdir()
    for process in [launch(tmp_path / name, study, workers=5, **confined) for name in "ab"]:
        assert "timed runs never share a core" in process.communicate()[1]
    runs = [json.loads(line) for line in diary.read_text().splitlines()]
    assert len(runs) == 32
    assert len({process for process, *_ in runs}) <= 4
    for (_, mine, began, ended), (_, yours, your_start, your_end) in itertools.combinations(runs, 2):
        assert ended < your_start or your_end < began or not set(mine) & set(yours)
    with Study(tmp_path / "a" / "out") as timed:
        assert timed.replay(timed.runs()[0]).objective == timed.runs()[0].objective
