"""However a run ends, the best solution is kept and no input is harmed."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as command

PROBLEM = """
import os, shutil, signal
import numpy as np
import heurx
import weights

calls = []

def cost(x):
    calls.append(1)
    if len(calls) == 50:
        {trouble}
    return weights.WEIGHTS @ x

def p(source):
    np.loadtxt("data.txt")
    return heurx.CostFunction(cost, heurx.Bits(30))
"""
RUN = ["compose", "--problem", "p.py:p", "--search", "sa", "--max-evaluations", "500", "--seed", "1"]
FILES = ["--output", "out/run.json", "--save-solution", "best.txt"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("weights.py").write_text("import numpy as np\nWEIGHTS = np.arange(30)\n")
    Path("data.txt").write_text("1 2 3\n")
    Path("start.txt").write_text("1\n" * 30)
    with heurx.interpreted():
        yield
    sys.modules.pop("weights", None)


def compose(trouble, *words):
    Path("p.py").write_text(PROBLEM.format(trouble=trouble))
    return CliRunner().invoke(command, [*RUN, *words])


def python(source, **options):
    Path("script.py").write_text(source)
    return subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("trouble", "reason", "status"),
    [("1 / 0", "error", 1), ("os.kill(os.getpid(), signal.SIGHUP)", "interrupted", 130)],
)
def test_the_files_are_written_and_the_error_still_shows(trouble, reason, status):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    done = compose(trouble, *FILES, "--max-evaluations", "1000000")
    signal.signal(signal.SIGHUP, before)
    stored = json.loads(Path("out/run.json").read_text())
    assert (done.exit_code, stored["stop_reason"]) == (status, reason)
    assert isinstance(done.exception, ZeroDivisionError) == (reason == "error")
    assert list(map(int, Path("best.txt").read_text().split())) == stored["solution"]
    assert stored["objective"] == sum(index * bit for index, bit in enumerate(stored["solution"]))


def test_a_file_that_cannot_be_written_stops_no_other_and_the_whole_solution_is_printed():
    done = compose("open('out', 'w').close()", *FILES)
    solution = list(map(int, Path("best.txt").read_text().split()))
    assert (done.exit_code, len(solution)) == (2, 30)
    assert "cannot write out/run.json" in done.stderr and json.dumps(solution) in done.stdout


@pytest.mark.parametrize("option", ["--output", "--save-solution"])
@pytest.mark.parametrize("name", ["p.py", "weights.py", "data.txt", "start.txt", "link.txt"])
def test_no_output_overwrites_an_input(option, name):
    Path("p.py").write_text(PROBLEM.format(trouble="pass"))
    os.link("data.txt", "link.txt")
    before = Path(name).read_text()
    done = compose("pass", "--start", "start.txt", option, name)
    assert (done.exit_code, Path(name).read_text()) == (2, before)
    assert "would be overwritten" in done.stderr


def test_a_replay_overwrites_no_input_but_an_earlier_output_is_replaced():
    assert [compose("pass", "--output", "run.json").exit_code for _ in range(2)] == [0, 0]
    for name in ("p.py", "data.txt"):
        done = CliRunner().invoke(command, ["replay", "run.json", "--problem", "p.py:p", "--output", name])
        assert "would be overwritten" in done.stderr and "heurx-run" not in Path(name).read_text()


def test_an_unknown_option_is_taken_for_a_slip_only_if_it_is_close():
    assert "--diversifier" not in compose("pass", "--verbose").stderr
    assert "--neighbourhood" in compose("pass", "--neighborhood", "flip").stderr


SEEDS = """
import heurx
for seed in range(99):
    heurx.minimize(sum, heurx.Bits(9), "sa", time_limit=600, observer=lambda _: print(flush=True))
"""
ENDLESS = """
import heurx

@heurx.helper
def cost(x):
    print("begun")
    while x[0] >= 0:
        x[1] += 1
    return 0.0

heurx.minimize(cost, heurx.Bits(9), "hill-climbing", time_limit=600)
"""


def test_sigterm_ends_a_users_program():
    with python(SEEDS, env=os.environ | {"HEURX_INTERPRET": "1"}) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM


def test_a_second_ctrl_c_ends_an_endless_loop_in_compiled_code():
    with python(ENDLESS, env=os.environ | {"PYTHONUNBUFFERED": "1"}) as process:
        try:
            assert process.stdout.readline() == "begun\n"
            for _ in range(2):
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.3)
                process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
