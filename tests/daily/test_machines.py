"""Every command on an awkward machine. The compiler's own tests damage the cache and race for it."""

import json
import multiprocessing
import os
import shlex
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import heurx

ROOT = Path(__file__).parents[2]
STUDY = """
problem = "tsp"
instances = ["* Lu*.csv", "uniform:{7,8,9}"]
seeds = 1
budget = { max_evaluations = 40 }
algorithms."têmpera" = { search = "sa", options = { "cooling.rate" = [0.5, 0.9] } }
"""
BRIEFLY = "--search sa --max-evaluations 40 --seed 1"
# Each command, in an order in which it finds its input; what it prints; and the file that it writes.
COMMANDS = [
    ("plugins", "tabu", None),
    ("describe sa", "reheat_after", None),
    ("new-plugin mine --directory 'meu módulo'", "Wrote", "meu módulo/pyproject.toml"),
    ("check --problem tsp --instance uniform:5 --construction random --no-compile", "passed", None),
    (f"compose --problem tsp --instance 'São Luís.csv' {BRIEFLY} --output 'é a.json'", " 12", "é a.json"),
    ("replay 'é a.json' --output 'é b.json'", " 12", "é b.json"),
    ("predict 'é modelo.json' 'é linhas.csv'", "prediction", None),
    ("study run 'é estudo.toml' --output 'é estudo' --workers 1", "8", "é estudo"),
    ("study status 'é estudo'", "mpera", None),
    ("study export 'é estudo'", "mpera", None),
    ("study replay 'é estudo' 1", "Objective", None),
    ("compare 'é estudo'", "mpera", None),
    ("report 'é estudo' --output 'é página.html'", ".html", "é página.html"),
    ("tune 'é estudo.toml' --grid --output 'é afinado' --workers 1", "best.toml", "é afinado/best.toml"),
]


@pytest.fixture
def inputs(printed):
    Path("São Luís.csv").write_text("name,x,y\nSão,0,0\nBelém,0,3\nŁódź,4,0\n", "utf-8")
    Path("é linhas.csv").write_text("x,class\n" + "1,maçã\n2,łza\n" * 6, "utf-8")
    Path("é estudo.toml").write_text(STUDY, "utf-8")
    training = ["--instance", "é linhas.csv", "--save-solution", "é modelo.json", *BRIEFLY.split()]
    printed("compose", "--problem", "mlp-training", *training)


def launch(line, environment, stdout=subprocess.PIPE, python=sys.executable):
    """In a session of its own, which has no terminal."""
    return subprocess.run(
        [python, "-m", "heurx", *shlex.split(line)],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        start_new_session=True,
        encoding="utf-8",
        errors="replace",
    )


def homeless():
    """Not even root can write under a file."""
    Path("a file").touch()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPL", "HEURX_", "NUMBA_"))}
    return kept | {"HOME": str(Path("a file/home").absolute())}


def test_without_a_home_a_terminal_or_utf8_and_with_spaces_in_paths(inputs):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "HEURX_INTERPRET": "1"}
    for line, shown, written in COMMANDS:
        done = launch(line, homeless() | ascii_only)
        assert done.returncode == 0 and shown in done.stdout, (line, done.stdout, done.stderr)
        assert "\x1b" not in done.stdout + done.stderr and "Traceback" not in done.stderr, line
        assert not written or Path(written).exists(), line
    assert "têmpera" in Path("é página.html").read_text("utf-8")


def test_a_closed_pipe_loses_no_file_and_shows_no_traceback(inputs):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        for line, _, written in COMMANDS:
            done = launch(line, os.environ | {"HEURX_INTERPRET": "1"}, closed)
            assert done.returncode in (0, 1) and "Error" not in done.stderr, (line, done.stderr)
            assert not written or Path(written).exists(), line


def test_without_a_home_a_run_compiles_and_is_drawn(printed):
    line = "compose --problem knapsack --instance uncorrelated:9 --search hill-climbing --seed 1 --quiet"
    done = launch(f"{line} --json --plot 'é um.png'", homeless())
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["solution"] == printed(*line.split())["solution"]
    assert Path("é um.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore::heurx.errors.PythonSpeedWarning")
def test_compositions_results_and_errors_travel_to_and_from_spawned_processes(monkeypatch):
    monkeypatch.setenv("HEURX_INTERPRET", "1")
    sources = {"tsp": "uniform:8", "knapsack": "uncorrelated:8", "mlp-training": "spirals:20"}
    budget = {"max_evaluations": 60, "seed": 1}
    jobs = [partial(heurx.compose(name, "sa", source).run, **budget) for name, source in sources.items()]
    jobs.append(partial(heurx.maximize, sum, heurx.Bits(8), "sa", **budget))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool, heurx.interpreted():
        for job in jobs:
            here, there = job(), pool.submit(job).result()
            assert (there.objective, there.solution) == (here.objective, here.solution)
        made_there = pool.submit(heurx.compose, "tsp", "sa", "uniform:8").result()
        assert pool.submit(heurx.replay, made_there.run(**budget)).result().objective == jobs[0]().objective
        with pytest.raises(heurx.InputError, match=r"(?s)absent\.tsp.*Fix: "):
            pool.submit(heurx.compose, "tsp", instance="absent.tsp").result()


def test_a_study_runs_from_a_script_that_spawns_and_has_no_main_guard(inputs):
    Path("script.py").write_text(
        "import multiprocessing, heurx_study\nmultiprocessing.set_start_method('spawn')\n"
        "with heurx_study.run_study('é estudo.toml', 'runs', workers=2) as study:\n"
        "    print(*(run.status for run in study.runs()))\n",
        "utf-8",
    )
    output = subprocess.check_output([sys.executable, "script.py"], env=os.environ | {"HEURX_INTERPRET": "1"})
    assert output.split() == [b"done"] * 8


def test_the_newest_python_that_numba_supports_takes_the_same_walk(printed):
    if not (python := os.environ.get("HEURX_NEWEST_PYTHON")):
        pytest.skip("HEURX_NEWEST_PYTHON does not name a Python that has heurx installed")
    line = "compose --problem tsp --instance uniform:30 --search sa --max-evaluations 2000 --seed 1"
    done = launch(f"{line} --json", os.environ, python=ROOT / python)
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    assert json.loads(done.stdout)["solution"] == printed(*line.split())["solution"]
