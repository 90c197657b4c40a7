"""Vehicle routing beside PyVRP, and the speed, start-up and robustness of models of lists."""

import csv
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

import numpy as np

import handwritten_routing
import heurx
import list_problems
from harness import data_folder, peer, table

SECONDS, SEEDS = float(os.environ.get("HEURX_BENCHMARK_SECONDS", 10)), (1, 2, 3)
# Runs in a process of its own, and prints what it compiled for and the memory that it took.
COLD = """
import json, sys, heurx, list_problems
from suites.routing import read
for code in sys.argv[1:]:
    result = eval(code)
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024
    print(json.dumps([result.seconds.compile, result.seconds.load, result.iterations, result.feasible, peak]))
"""


def read(family, name):
    """A reader that shares nothing with heurx's. With windows, distances and times are in tenths."""
    path = data_folder() / family / f"{name}.vrp"
    text = path.read_text()
    keyword = dict(re.findall(r"^(\w+)\s*:\s*(\d+)\s*$", text, re.M))

    def section(title):
        rows = re.search(rf"{title}_SECTION([^A-Z]*)", text)[1].split()
        return np.array(rows, int).reshape(int(keyword["DIMENSION"]), -1)[:, 1:]

    points, timed = section("NODE_COORD"), family == "vrptw"
    exact, zeros = np.hypot(*(points[:, None] - points).T), np.zeros(len(points), int)
    opens, closes = 10 * section("TIME_WINDOW").T.copy() if timed else (zeros, zeros + 10**9)
    with (path.parent / "best.csv").open() as listing:
        best = next(int(row["best_known"]) for row in csv.DictReader(listing) if row["instance"] == name)
    return SimpleNamespace(
        path=path,
        timed=timed,
        best=best,
        distance=np.ascontiguousarray(10 * exact + 1e-9 if timed else exact + 0.5, np.int32),
        demand=section("DEMAND").ravel(),
        capacity=int(keyword["CAPACITY"]),
        vehicles=int(keyword.get("VEHICLES", len(points) - 1)),
        service=np.append(0, zeros[1:] + 10 * int(keyword.get("SERVICE_TIME", 0))),
        opens=opens,
        closes=closes,
    )


def gap(case, routes):
    """In percent; infinite unless the routes keep every rule."""
    served, cost = sorted(stop for route in routes for stop in route), 0
    feasible = served == list(range(1, len(case.demand))) and sum(map(bool, routes)) <= case.vehicles
    for route in filter(None, routes):
        feasible, clock = feasible and case.demand[route].sum() <= case.capacity, 0
        for a, b in zip([0, *route], [*route, 0], strict=True):
            cost += int(case.distance[a, b])
            clock = max(clock + case.service[a] + case.distance[a, b], case.opens[b])
            feasible = feasible and clock <= case.closes[b]
    return 100 * (cost / case.best - 1) if feasible else math.inf


def beside_pyvrp(family):
    figures = []
    for path in sorted((data_folder() / family).glob("*.vrp"), key=lambda path: path.stat().st_size):
        case, composition = read(family, path.stem), heurx.compose("routing", "auto", path)
        solutions = [composition.run(time_limit=SECONDS, seed=seed).solution for seed in SEEDS]
        ours = [gap(case, [[id_ - 1 for id_ in route] for route in routes]) for routes in solutions]
        theirs = peer("routing_pyvrp", ["pyvrp==0.14.1"], path=path, timed=case.timed, seconds=SECONDS)
        figures.append((mean(ours), max(ours), gap(case, theirs["routes"])))
        yield path.stem, *(f"{figure:.2f}" for figure in figures[-1])
    yield "**Mean**", *(f"{figure:.2f}" for figure in np.mean(figures, axis=0))


def gaps(family):
    header = ["Instance", "heurx, mean", "heurx, worst", "PyVRP"]
    return lambda: table(f"{family}: gap in % after {SECONDS:g} s", header, beside_pyvrp(family))


def rates(family, name, iterations=200_000):
    case = read(family, name)
    near = 1 + case.distance[:, 1:].argsort(axis=1, kind="stable").astype(np.int32)
    data = case.distance, near, case.demand, case.capacity, case.service, case.opens, case.closes, case.timed
    handwritten_routing.search(1, *data)
    began = time.perf_counter()
    handwritten_routing.search(iterations, *data)
    by_hand = iterations / (time.perf_counter() - began)
    result = heurx.compose("routing", "auto", case.path).run(max_iterations=iterations, seed=1)
    generated = iterations / result.seconds.search
    return name, f"{generated:,.0f}", f"{by_hand:,.0f}", f"{generated / by_hand:.0%}"


def speed():
    cases = [("cvrp", "X-n303-k21"), ("cvrp", "X-n1001-k43"), ("vrptw", "R1_4_4"), ("vrptw", "R1_10_1")]
    table("Iterations a second", ["Instance", "Generated", "By hand", "Share"], (rates(*c) for c in cases))


def in_new_process(runs, **environment):
    command, folder = [sys.executable, "-c", COLD, *runs], Path(__file__).parents[1]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE, check=True
    )
    return map(json.loads, done.stdout.splitlines())


def compiling():
    models = {
        "The first model, with the search": "with_rules(read('cvrp', 'X-n101-k25'), 1)",
        "A new model, with time windows": "windows(read('vrptw', 'R101'))",
        "Another instance of it": "windows(read('vrptw', 'R1_4_4'))",
        "A new model, with 200 rules from a loop": "with_rules(read('cvrp', 'X-n303-k21'), 200)",
    }
    with tempfile.TemporaryDirectory() as cache:
        runs = ([f"list_problems.{code}[0].solve(max_iterations=1)"] for code in models.values())
        seconds = (f"{next(in_new_process(run, HEURX_CACHE=cache))[0]:.1f}" for run in runs)
        table(
            "Seconds to compile, each in a new process",
            ["Model", "Seconds"],
            zip(models, seconds, strict=True),
        )


def large():
    def rows():
        for name in ("deliveries:1000,windows=true", "deliveries:10000,windows=true"):
            run = f"heurx.compose('routing', 'auto', {name!r}).run(time_limit={SECONDS / 2}, seed=1)"
            _, loading, iterations, feasible, peak = next(in_new_process([run]))
            yield f"`{name}`", f"{loading:.2f}", f"{iterations:,}", "yes" if feasible else "no", peak

    table(
        f"Runs of {SECONDS / 2:g} s", ["Instance", "Seconds to load", "Iterations", "Feasible", "MiB"], rows()
    )


def above_yardstick(model, yardstick, iterations=100_000):
    results = [model.solve(max_iterations=iterations, seed=seed) for seed in SEEDS]
    return f"{mean(100 * (r.objective / yardstick - 1) if r.feasible else math.inf for r in results):.2f}"


def scales():
    case = read("vrptw", "RC1_2_4")
    scaled = {
        "Nothing": {},
        "The objective": {"costs": 1000},
        "The capacity rule": {"loads": 1000},
        "The windows": {"times": 1000},
    }
    rows = (
        (name, above_yardstick(*list_problems.windows(case, **factor))) for name, factor in scaled.items()
    )
    table("RC1_2_4 after 100,000 iterations", ["Multiplied by 1,000", "Gap in %"], rows)


def kinds():
    rng = np.random.default_rng(2)
    models = {
        "R1_2_1 with soft windows": list_problems.windows(read("vrptw", "R1_2_1"), soft=100),
        "Bin packing, 250 items of 20 to 100 in bins of 150": list_problems.bin_packing(
            rng.integers(20, 101, 250), 150
        ),
        "Unrelated machines, 500 jobs on 10": list_problems.machines(rng.integers(10, 100, (10, 500))),
    }
    rows = ((name, above_yardstick(*model)) for name, model in models.items())
    table("After 100,000 iterations", ["Model", "% above the yardstick"], rows)


PARTS = {
    "cvrp": gaps("cvrp"),
    "vrptw": gaps("vrptw"),
    "speed": speed,
    "compiling": compiling,
    "large": large,
    "scales": scales,
    "kinds": kinds,
}
