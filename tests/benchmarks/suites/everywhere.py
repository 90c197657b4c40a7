"""Every problem with every search and neighbourhood, and every command, on inputs not tuned to."""

import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

import heurx
from harness import table, timed_command
from heurx.plugins import installed

SECONDS = 0.25
SEARCHES = ("hill-climbing", "sa", "tabu", "ga", "grasp", "ils")


@heurx.helper
def ripples(x):
    total = 0.0
    for index in range(len(x)):
        total += abs(x[index] - x[index - 1] - (index % 3 - 1)) * (1 + index % 7)
    return total


def blobs(rows, columns):
    inputs = np.random.default_rng(91).normal(size=(rows, columns))
    return inputs, (np.sin(2 * inputs[:, 0]) + inputs[:, 1] * inputs[:, 2] > 0).astype(int)


def function_on(encoding, *arguments):
    return lambda size: (heurx.CostFunction(ripples, encoding(size, *arguments)), None)


# For each problem: how to make an instance of a size, the small size and the large one.
PROBLEMS = {
    "tsp": (lambda size: ("tsp", f"clustered:{size},seed=91"), 200, 8000),
    "knapsack": (lambda size: ("knapsack", f"chu-beasley:{size},constraints=5,seed=91"), 80, 5000),
    "mlp-training": (lambda size: ("mlp-training", blobs(size, 12)), 200, 10_000),
    "permutation": (function_on(heurx.Permutation), 30, 2000),
    "bits": (function_on(heurx.Bits), 30, 2000),
    "integers": (function_on(heurx.Integers, 5), 30, 2000),
    "reals": (function_on(heurx.Reals, -5, 5), 30, 2000),
}


@cache
def run(name, size, search, neighbourhood=None):
    problem, source = PROBLEMS[name][0](size)
    return heurx.compose(problem, search, source, neighbourhood=neighbourhood).run(time_limit=SECONDS, seed=1)


def rate(result):
    per_second = result.evaluations / max(result.seconds.search, 1e-6)
    shown = float(f"{per_second:.2g}")
    return f"{shown / 1e6:g}M" if shown >= 1e6 else f"{shown / 1e3:g}k"


def overrun(results):
    return f"{1000 * max(0, *(r.seconds.total - r.seconds.compile - SECONDS for r in results)):.0f}"


def searches():
    def rows():
        for name, (_, *sizes) in PROBLEMS.items():
            for size in sizes:
                results = [run(name, size, search) for search in SEARCHES]
                yield (
                    name,
                    size,
                    *(f"{float(f'{r.objective:.5g}'):.12g} at {rate(r)}" for r in results),
                    overrun(results),
                )

    header = ["Problem", "Size", *SEARCHES, "Worst overrun, ms"]
    table(f"Defaults in {SECONDS} s: the objective, and evaluations a second", header, rows())


def neighbourhoods():
    def rows():
        for name in ("tsp", "knapsack", "mlp-training"):
            for found in installed().entries("heurx_neighbourhoods"):
                if found.entry.fits == name:
                    cells = [
                        [run(name, n, s, found.entry.name) for n in PROBLEMS[name][1:]] for s in SEARCHES
                    ]
                    shown = (" / ".join(map(rate, cell)) for cell in cells)
                    yield name, found.entry.name, *shown, overrun([r for cell in cells for r in cell])

    header = ["Problem", "Neighbourhood", *SEARCHES, "Worst overrun, ms"]
    table("Evaluations a second, small / large", header, rows())


def short_runs():
    def milliseconds(name, search):
        problem, source = PROBLEMS[name][0](PROBLEMS[name][1])
        composition = heurx.compose(problem, search, source)
        composition.run(max_evaluations=100)
        began = time.perf_counter()
        for seed in range(40):
            composition.run(max_evaluations=100, seed=seed)
        return f"{1000 * (time.perf_counter() - began) / 40:.1f}"

    rows = ([name, *(milliseconds(name, search) for search in SEARCHES)] for name in PROBLEMS)
    table(
        "Milliseconds for each of many runs of 100 evaluations in one process", ["Problem", *SEARCHES], rows
    )


def commands():
    with tempfile.TemporaryDirectory() as folder:
        folder = Path(folder)
        write_inputs(folder)
        brief = "--time-limit 0.1 --seed 1"
        lines = [
            "describe tabu",
            "new-plugin knots --directory @plugin#",
            f"compose --problem tsp --search sa {brief} --output @run.json",
            "replay @run.json",
            f"compose --problem tsp --search sa {brief} --plot @run.png",
            f"compose --problem tsp --search sa {brief} --instance @200k-cities.csv --output @large.json",
            f"compose --problem knapsack {brief}",
            f"compose --problem knapsack {brief} --instance @100k-items.csv",
            f"compose --problem mlp-training {brief} --instance @50k-rows.csv --save-solution @model.json",
            "predict @model.json @50k-rows.csv",
            "check --problem tsp --search sa --neighbourhood two-opt",
            "study run @study.toml --output @study#",
            "study export @study1 --format csv",
            "compare @study1",
            "report @study1",
        ]

        def row(line):
            words = [
                [w.replace("@", f"{folder}/").replace("#", str(n)) for w in line.split()] for n in (0, 1)
            ]
            with tempfile.TemporaryDirectory() as empty:
                seconds = [timed_command(*arguments, HEURX_CACHE=empty)[0] for arguments in words]
            label = line.replace(f" {brief}", "").replace("@", "").replace("#", "")
            return f"`{label}`", *(f"{taken:.1f}" for taken in seconds)

        table("Seconds for the whole command", ["Command", "Empty cache", "Cached"], map(row, lines))


def write_inputs(folder):
    rng = np.random.default_rng(91)
    files = {
        "200k-cities.csv": (rng.random((200_000, 2)), "x,y"),
        "100k-items.csv": (rng.integers(1, 1000, (100_000, 2)), "capacity,9000000\nprofit,weight"),
        "50k-rows.csv": (np.column_stack(blobs(50_000, 12)), ",".join([*"abcdefghjklm", "class"])),
    }
    for name, (rows, header) in files.items():
        np.savetxt(folder / name, rows, "%.6g", ",", header=header, comments="")
    (folder / "study.toml").write_text(
        'problem = "tsp"\ninstances = ["uniform:100,seed={1..10}"]\nseeds = 10\n'
        "[budget]\nmax_evaluations = 10_000\n[algorithms.sa]\n[algorithms.tabu]\n"
    )


PARTS = {
    "searches": searches,
    "neighbourhoods": neighbourhoods,
    "short-runs": short_runs,
    "commands": commands,
}
