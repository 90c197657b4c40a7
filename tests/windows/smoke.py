"""A short tour of heurx that needs no test library, for `.ci/windows` or any Windows machine."""

import contextlib
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import heurx
from heurx.cli.output import quoted

STUDY = """
problem = "tsp"
instances = ['data\\{a,b}.csv']
seeds = 2
[budget]
max_evaluations = 2000
[algorithms.sa]
[algorithms.reheated]
search = "sa"
options = { "search.reheat_after" = 50 }
"""


def command(*words, status=0):
    """Through the shell, as a printed command would be pasted into it."""
    line = " ".join(["python", "-m", "heurx", *map(quoted, words)])
    # Files and not pipes, which a helper process of Wine's would inherit and keep open.
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as errors:
        done = subprocess.run(
            line, shell=True, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors, timeout=300
        )
        printed.seek(0)
        errors.seek(0)
        assert done.returncode == status, errors.read()
        return (errors if status else printed).read()


def a_composition():
    Path("a square & more.csv").write_text("x,y\n0,0\n3,4\n0,4\n3,0\n")
    words = ["compose", "--problem", "tsp", "--search", "sa", "--instance", "a square & more.csv"]
    assert (
        json.loads(command(*words, "--time-limit", "0.2", "--output", "run.json", "--json"))["objective"]
        == 14
    )
    command("replay", "run.json")
    if sys.platform == "win32":
        with Path("run.json").open():
            assert "cannot write" in command(*words, "--time-limit", "600", "--output", "run.json", status=2)


def a_model():
    from heurx_model import Model

    durations, model = np.array([4, 1, 3, 2, 5]), Model()
    model.minimize("waiting", np.cumsum(model.table(durations)[model.permutation("order", 5)]).sum())
    best = min(np.cumsum(order).sum() for order in itertools.permutations(durations))
    assert model.solve(max_evaluations=5000, seed=1).objective == best


def processes():
    result = heurx.minimize(lambda x: x @ x, heurx.Reals(2, -1, 1), max_evaluations=300, processes=2, seed=1)
    assert result.objective < 0.01


def a_black_box():
    space = heurx.Space(rate=heurx.Real(0, 1), policy=heurx.Choice("fifo", "shortest"))
    settings = {"max_evaluations": 60, "seed": 1, "processes": 2, "checkpoint": "run.db"}
    first, resumed = (heurx.minimize(lambda x: x.rate + len(x.policy), space, **settings) for _ in range(2))
    assert first.solution == resumed.solution == {"rate": 0.0, "policy": "fifo"}


def a_study():
    Path("data").mkdir()
    for seed, name in enumerate("ab"):
        np.savetxt(
            f"data/{name}.csv",
            np.random.default_rng(seed).random((9, 2)),
            delimiter=",",
            header="x,y",
            comments="",
        )
    Path("study.toml").write_text(STUDY)
    command("study", "run", "study.toml", "--output", "results", "--workers", "2")
    assert "reheated" in command("compare", "results")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        for step in (a_composition, a_model, processes, a_black_box, a_study):
            if step.__name__ in sys.argv or len(sys.argv) == 1:
                step()
                print(f"{sys.platform}: {step.__name__.replace('_', ' ')} works", flush=True)
