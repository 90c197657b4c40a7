"""The example plugin's tabu search on QAPLIB, beside SciPy's quadratic_assignment restarted for as long."""

import csv
import itertools
import sys
import time
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.optimize import quadratic_assignment

import heurx
from harness import data_folder, table

sys.path.insert(0, str(Path(__file__).parents[3] / "docs/example-plugin/src"))
from heurx_qap.problem import Qap
from heurx_qap.swap import Swap

SECONDS, SEEDS = 5, 3


def restarted(instance, method, reference):
    rng, best, deadline = np.random.default_rng(1), np.inf, time.perf_counter() + SECONDS
    options = {"rng": rng} | ({"P0": "randomized"} if method == "faq" else {})
    while time.perf_counter() < deadline and best > reference:
        best = min(best, quadratic_assignment(instance.flows, instance.distances, method, options).fun)
    return best


def measured(name, reference):
    composition = heurx.compose(Qap(), "tabu", data_folder() / f"qaplib/{name}.dat", neighbourhood=Swap())
    runs = [composition.run(time_limit=SECONDS, target=reference, seed=seed) for seed in range(SEEDS)]
    costs = [mean(run.objective for run in runs)]
    costs += [restarted(composition.instance, method, reference) for method in ("faq", "2opt")]
    return *(100 * (cost / reference - 1) for cost in costs), mean(run.seconds.to_best for run in runs)


def rows():
    with (data_folder() / "qaplib/optima.csv").open() as listing:
        listed = sorted(csv.DictReader(listing), key=lambda row: int(row["n"]))
    for small, group in itertools.groupby(listed, lambda row: int(row["n"]) <= 30):
        figures = []
        for row in group:
            figures.append(measured(row["name"], int(row["optimum"])))
            yield row["name"], *(f"{figure:.3f}" for figure in figures[-1])
        yield f"**Mean, n {'<=' if small else '>'} 30**", *(f"{figure:.3f}" for figure in np.mean(figures, 0))


def qaplib():
    table(
        "Gap in % after 5 s",
        ["Instance", "`tabu`", "SciPy `faq`", "SciPy `2opt`", "`tabu`: seconds to best"],
        rows(),
    )


PARTS = {"qaplib": qaplib}
