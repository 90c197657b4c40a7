"""Waiting for the compiler, beside an earlier heurx whose Python HEURX_EARLIER_PYTHON names."""

import functools
import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import numpy as np
import psutil

import heurx
from harness import PEERS, table
from suites import solvers

HEADER = ["", "Earlier", "Now", "Ratio"]


class Release:
    """One Python with caches of its own. Its bytecode is kept, as after an ordinary installation."""

    def __init__(self, python):
        self.python, self._bytecode = python, tempfile.TemporaryDirectory()
        self.empty_the_cache()
        self.run("-m", "heurx", "compose", "--problem", "tsp", "--search", "hill-climbing", "--max-stall", 1)

    def empty_the_cache(self):
        self._cache = tempfile.TemporaryDirectory()
        return self

    def run(self, *arguments):
        """The whole wall time, and what was printed."""
        environment = os.environ | {
            "HEURX_CACHE": self._cache.name,
            "PYTHONPYCACHEPREFIX": self._bytecode.name,
            "PYTHONDONTWRITEBYTECODE": "",
        }
        began = time.perf_counter()
        done = subprocess.run([self.python, *map(str, arguments)], env=environment, capture_output=True)
        if done.returncode:
            sys.exit(done.stderr.decode())
        return time.perf_counter() - began, done.stdout

    def compose(self, *arguments):
        return self.run("-m", "heurx", "compose", "--seed", 1, *arguments)

    def case(self, *arguments):
        seconds, printed = self.run(PEERS / "waits.py", *arguments)
        return seconds, json.loads(printed)


@functools.cache
def releases():
    if not os.environ.get("HEURX_EARLIER_PYTHON"):
        sys.exit("Set HEURX_EARLIER_PYTHON to the Python of the release to compare with.")
    return Release(os.environ["HEURX_EARLIER_PYTHON"]), Release(sys.executable)


def compared(labels, measure, form="{:.2f}"):
    """A row for each label, from the figures that `measure` gives for a release with an empty cache."""
    earlier, now = (measure(release.empty_the_cache()) for release in releases())
    for label, old, new in zip(labels, earlier, now, strict=True):
        yield label, form.format(old), form.format(new), f"{new / old:.2f}"


def commands():
    def rows(problem, search, limit):
        def measure(release):
            arguments = "--problem", problem, "--search", search, "--time-limit", limit
            return [release.compose(*arguments)[0] for _ in range(2)]

        label = f"`{problem}`, `{search}`, {limit} s"
        return compared([f"{label}: empty cache", f"{label}: cached"], measure)

    cases = [("tsp", search, limit) for search in ("tabu", "auto") for limit in (0.05, 3)]
    cases += [("tsp", "sa", 0.05), ("knapsack", "auto", 0.05), ("mlp-training", "auto", 0.05)]
    table("Seconds for the whole command", HEADER, (row for case in cases for row in rows(*case)))


def functions():
    def measure(release):
        plain = release.case("plain")[0]
        waits = release.case("edits", 0, 1, 2, 3, -30, -40, -50)[1]
        return [plain, waits[0], median(waits[1:4]), median(waits[4:]), release.case("edits", 4)[0]]

    labels = [
        "1,000 calls of a plain function, empty cache, whole process",
        "A compiled function, empty cache",
        "After an edit of it, in the same process",
        "With new data of another size",
        "After an edit, whole new process",
    ]
    table("Seconds with a function of one's own", HEADER, compared(labels, measure))


def operators():
    def rows(number, label):
        def measure(release):
            _, cached, swapped = (release.case("operator", number, version)[0] for version in (2, 2, 3))
            return [swapped - cached]

        return compared([label], measure)

    labels = ["`sa` with a new cooling schedule", "`tabu` with a new memory"]
    table(
        "Seconds more than a cached start", HEADER, (row for each in enumerate(labels) for row in rows(*each))
    )


def rates():
    labels = ["`tsp`, `sa`, 2-opt", "`tsp`, `tabu`, 2-opt", "`knapsack`, `sa`, flips"]
    labels += ["A plain function", "A compiled function", "A compiled delta"]
    table(
        "Evaluations a second", HEADER, compared(labels, lambda release: release.case("rates")[1], "{:,.0f}")
    )


FIRST_RUN = """
import sys
sys.path.insert(0, {folder!r})
import heurx, model_instances
from harness import data_folder

def model(kind, name):
    made = model_instances.from_the_gallery(kind)(**getattr(model_instances, kind)(name)[0])
    return (made[0] if isinstance(made, tuple) else made).solve(time_limit=0.05)

def routes(name):
    return heurx.compose("routing", "auto", data_folder() / name).run(time_limit=0.05)

print({run}.seconds.compile)
"""


def first_runs():
    runs = {
        "Roster 7": "model('roster', 'Instance7')",
        "Job shop ta11": "model('job_shop', 'ta11')",
        "Deliveries, X-n303-k21": "routes('cvrp/X-n303-k21.vrp')",
        "With time windows, R1_4_4": "routes('vrptw/R1_4_4.vrp')",
        "20,000 calls on 10 reals": "heurx.minimize(sum, heurx.Reals(10, -5, 5), max_evaluations=20000)",
    }
    release = Release(sys.executable)

    def seconds(run):
        script = FIRST_RUN.format(folder=str(PEERS.parent), run=run)
        return f"{float(release.empty_the_cache().run('-c', script)[1]):.1f}"

    table("From an empty cache", ["Run", "Seconds"], ((label, seconds(run)) for label, run in runs.items()))


def memory():
    def rows():
        for number in range(1, 401):
            cell = {"heurx": heurx, "DATA": np.ones((1000, 1000))}
            exec(f"cost = heurx.helper(lambda x: DATA[x[0], x[1]] + {number})", cell)
            heurx.minimize(cell["cost"], heurx.Permutation(9), "sa", max_evaluations=100)
            if number in (1, 100, 200, 400):
                gc.collect()
                yield number, round(psutil.Process().memory_info().rss / 1e6)

    table("Memory after many compiled functions, each with 8 MB of data", ["Functions", "MB"], rows())


def first_answer():
    """The limit leaves room for the wait, which a run with a limit just as long has shown."""

    def row(name):
        release, arguments = (
            Release(sys.executable),
            ["--problem", "tsp", "--instance", solvers.source_of(name)],
        )
        wait = release.empty_the_cache().compose(*arguments, "--time-limit", 5)[0] - 5
        seconds, printed = release.empty_the_cache().compose(*arguments, "--time-limit", 10 - wait, "--json")
        lengths = [json.loads(printed)["objective"], solvers.their_length("LKH", name, 10)]
        return name, f"{seconds:.1f}", *solvers.shown(solvers.gaps(name, lengths))

    table(
        "Gap % after 10 s from an empty cache",
        ["", "Seconds", "`auto`", "LKH"],
        map(row, ["pr2392", "rl5915"]),
    )


PARTS = {
    "commands": commands,
    "functions": functions,
    "operators": operators,
    "first-runs": first_runs,
    "rates": rates,
    "memory": memory,
    "first-answer": first_answer,
}
