"""Real scheduler and worker processes, all bound to the loopback address, with no dashboards."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from distributed import Client

from heurx import InputError
from heurx_study import WorkerError, run_study
from study_support import install_toy, outcomes, saved, started, stored, toy_installed, toy_study, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *arguments, **environment):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=os.environ | environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Cluster(ExitStack):
    def start(self, folder):
        self.folder, self.file = folder, folder / "scheduler.json"
        options = "--port", 0, "--scheduler-file", self.file
        self.scheduler = self.enter_context(dask(folder / "scheduler", "scheduler", *options))
        wait_until(lambda: self.file.exists() and self.file.read_text().rstrip().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]
        assert self.address.startswith("tcp://127.0.0.1:")

    def add_worker(self, name, **environment):
        options = "--nthreads", 1, "--no-nanny", "--name", name, "--local-directory", self.folder / name
        worker = self.enter_context(dask(self.folder / name, "worker", self.address, *options, **environment))
        with Client(self.address, set_as_default=False) as client:
            wait_until(
                lambda: name in [about["name"] for about in client.scheduler_info()["workers"].values()]
            )
        return worker


@pytest.fixture
def cluster(tmp_path):
    with toy_installed(tmp_path / "site"), Cluster() as cluster:
        cluster.start(tmp_path)
        yield cluster


def test_a_cluster_without_shared_files_that_loses_a_worker_equals_one_process(tmp_path, cluster):
    file, diary = tmp_path / "numbers.txt", tmp_path / "diary"
    file.write_text("5 3 9 12 40 7 21")
    options = {"search.pause": 0.02, "search.mischief": ["none", "raise"], "search.diary": str(diary)}
    study = toy_study(options, instances=[file, "random:9"], seeds=30)
    run_study(study, tmp_path / "local", workers=1).close()
    diary.unlink()
    doomed, _ = cluster.add_worker("doomed"), cluster.add_worker("survivor")

    def processes():
        return {json.loads(line)[0] for line in diary.read_text().splitlines()} if diary.exists() else set()

    def disturb(tally):
        if tally.made == 1:
            file.rename(tmp_path / "moved.txt")
        if tally.made >= 12 and len(processes()) == 2:
            doomed.kill()

    with run_study(study, tmp_path / "dask", scheduler=cluster.address, observer=disturb) as done:
        assert "Dask cluster with 2 worker threads" in done.launch.executor
        assert len(processes()) == 2, "each worker keeps one process, and so compiles once"
        (tmp_path / "moved.txt").rename(file)
        assert done.replay(done.runs()[0]).objective == done.runs()[0].objective
    assert doomed.wait(5) < 0
    assert outcomes(tmp_path / "dask") == outcomes(tmp_path / "local")

    outside = toy_study(instances=[file], seeds=1, algorithms={name: {"solver": name} for name in "ab"})
    solvers = {
        "a": [sys.executable, "-c", "print(len(open(r'{instance}').read()))"],
        "b": lambda path: len(Path(path).name),
    }
    with run_study(outside, tmp_path / "outside", solvers=solvers, scheduler=cluster.address) as done:
        assert [run.objective for run in done.runs()] == [len(file.read_text()), len(file.name)]

    fatal = toy_study({"search.mischief": ["die", "none"]}, instances=["random:5"], seeds=1)
    with run_study(fatal, tmp_path / "fatal", scheduler=str(cluster.file)) as done:
        assert [run.status for run in done.runs()] == ["crashed", "done"]


def test_a_worker_with_other_plugin_versions_is_refused_whenever_it_joins(tmp_path, cluster):
    newer = os.pathsep.join([str(install_toy(tmp_path / "newer", "2.0")), os.environ["PYTHONPATH"]])

    def join_late(tally):
        cluster.add_worker("newer", PYTHONPATH=newer)

    refusal = r"tcp://127\.0\.0\.1.* other plugin versions .* heurx-toy is 2\.0 \w+ there and 1\.0 \w+ here"
    with pytest.warns(UserWarning, match="no worker yet"), pytest.raises(WorkerError, match=refusal):
        run_study(toy_study(), tmp_path / "late", scheduler=cluster.address, observer=join_late)
    with pytest.raises(WorkerError, match=refusal):
        run_study(toy_study(), tmp_path / "early", scheduler=cluster.address)
    assert stored(tmp_path / "late") == stored(tmp_path / "early") == 0


def test_losing_the_scheduler_is_a_clear_error_that_keeps_the_runs(tmp_path, cluster, monkeypatch):
    monkeypatch.setattr("heurx_dask.cluster._CONNECT_SECONDS", 2)
    cluster.add_worker("only")

    study = toy_study({"search.pause": 0.02}, seeds=500)
    file = saved(study, tmp_path / "study.toml")
    with started(
        "study", "run", file, "--output", tmp_path / "out", "--scheduler", cluster.address, "-q"
    ) as run:
        wait_until(lambda: stored(tmp_path / "out") >= 3)
        cluster.scheduler.kill()
        errors = run.communicate()[1]
    assert run.returncode == 2 and re.fullmatch("Error: the Dask cluster failed.*\nFix: .*\n", errors), errors
    with pytest.raises(InputError, match="cannot reach the Dask scheduler"):
        run_study(study, tmp_path / "out", scheduler=cluster.address)
    with pytest.raises(InputError, match="give one of them"):
        run_study(study, tmp_path / "out", scheduler=cluster.address, workers=2)


def test_a_run_that_dask_blames_for_lost_workers_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")

    def replace_the_worker(tally):
        if tally.made == 1:
            time.sleep(0.1)
            doomed.kill()
            cluster.add_worker("next")

    with toy_installed(tmp_path / "site"), Cluster() as cluster:
        cluster.start(tmp_path)
        doomed, study = cluster.add_worker("doomed"), toy_study({"search.pause": 0.4})
        with run_study(study, tmp_path, scheduler=cluster.address, observer=replace_the_worker) as done:
            assert [run.status for run in done.runs()] == ["done"] * 4
    assert "marked as failed because 1 workers died" in (tmp_path / "scheduler" / "log").read_text()


@pytest.mark.skipif(not (shutil.which("openssl") and sys.platform == "linux"), reason="it needs openssl")
def test_the_slurm_script_works_as_written_and_admits_no_stranger(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "clusters.md").read_text()
    script = re.search(r"#!/bin/bash.*?(?=```)", page, re.DOTALL)[0].replace("=ib0", "=lo")
    (tmp_path / "srun").write_text('#!/bin/sh\nshift\nexec "$@"\n')
    (tmp_path / "srun").chmod(0o755)
    saved(toy_study({"search.pause": 0.5}), tmp_path / "study.toml")
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    with toy_installed(tmp_path / "site"):
        environment = os.environ | {"HOME": str(tmp_path), "PATH": path, "SLURM_CPUS_PER_TASK": "1"}
        with subprocess.Popen(["bash", "-c", script], cwd=tmp_path, env=environment) as job:
            wait_until(lambda: (tmp_path / "results").exists() or job.poll())
            (private,) = tmp_path.glob("heurx-job-*")
            address = json.loads((private / "scheduler.json").read_text())["address"]
            assert address.startswith("tls://127.0.0.1:") and private.stat().st_mode & 0o077 == 0
            no_certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            no_certificate.check_hostname, no_certificate.verify_mode = False, ssl.CERT_NONE
            plain = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
            with no_certificate.wrap_socket(plain) as stranger, suppress(OSError):
                assert stranger.recv(1) == b""
    assert (job.returncode, stored(tmp_path / "results"), private.exists()) == (0, 4, False)
