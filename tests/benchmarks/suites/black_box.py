"""Black-box functions against pycma, SciPy and Optuna. Only `cost` and `processes` depend on the clock."""

import site
import statistics
import time
from functools import partial

import numpy as np

import heurx
from harness import peer, table

REQUIREMENTS = ["cma==4.6.0", "coco-experiment==2.8.2", "ioh==0.4.2", "optuna==5.1.0", "scipy==1.17.1"]
TARGETS = np.logspace(2, -8, 51)
FUNCTIONS, SEEDS = range(1, 25), range(1, 21)


def excesses(solver, suite, runs):
    """A run is (function, dimension, instance, budget, seed)."""
    task = {"solver": solver, "suite": suite, "runs": runs, "heurx_from": site.getsitepackages()}
    return np.array(peer("black_box_solvers", REQUIREMENTS, **task))


def shares(solver, suite, runs):
    reached = (excesses(solver, suite, runs)[:, None] <= TARGETS).mean(axis=1)
    dimensions = np.array(runs)[:, 1]
    return [
        *(f"{reached[dimensions == d].mean():.3f}" for d in np.unique(dimensions)),
        f"{reached.mean():.3f}",
    ]


def halved(runs):
    return [(*run[:3], run[3] // 2, run[4]) for run in runs]


def bbob(each, instances, peers):
    runs = [(f, d, i, each * d, i) for d in (5, 10, 20) for i in instances for f in FUNCTIONS]
    solvers = [("heurx", "heurx", runs), ("heurx, half the calls", "heurx", halved(runs))]
    solvers += [(name, name, runs) for name in peers]
    rows = ([label, *shares(solver, "bbob", own)] for label, solver, own in solvers)
    table(f"BBOB, {each} calls for each value:", ["Solver", "5", "10", "20", "All"], rows)


def mixed_solvers(runs):
    own = [("heurx", "heurx", runs), ("heurx, half the calls", "heurx", halved(runs))]
    return own + [(name, name, runs) for name in ("optuna", "differential_evolution")]


def mixint():
    """Optuna is too slow for every function under every seed, so the seeds take the functions in turn."""
    turns = ((5, 4), (10, 10))
    runs = [
        (f, d, 6 + s % 10, 500, s) for d, n in turns for s in SEEDS for f in FUNCTIONS if (f + s) % n == 0
    ]
    rows = ([label, *shares(solver, "mixint", own)] for label, solver, own in mixed_solvers(runs))
    table("bbob-mixint, 500 calls:", ["Solver", "5", "10", "All"], rows)


def noisy():
    def row(label, solver, runs):
        found = excesses(solver, "noisy", runs).reshape(3, -1)
        return [label, *(f"{np.median(own):.2f} ({own.max():.2f})" for own in found)]

    runs = [(function, 0, seed, 500, seed) for function in (1, 2, 3) for seed in SEEDS]
    rows = (row(*solver) for solver in mixed_solvers(runs))
    table("Noisy, 500 calls: median (worst)", ["Solver", "Separable", "Coupled", "Rugged"], rows)


def cost(calls=20_000):
    """A function of next to no cost, and with no minimum to stop at."""
    task = {"suite": "cheap", "heurx_from": site.getsitepackages(), "timed": True}
    runs = [(1, 10, 1, calls, seed) for seed in range(1, 5)]
    default_population = {"search": "cma-es", "options": {"search.population": 10}}

    def microseconds(solver, **settings):
        seconds = peer("black_box_solvers", REQUIREMENTS, solver=solver, runs=runs, settings=settings, **task)
        return 1e6 * statistics.median(seconds[1:])

    theirs = microseconds("pycma")
    own = {
        "`auto`": microseconds("heurx"),
        "`cma-es`": microseconds("heurx", search="cma-es"),
        "`cma-es`, from pycma's population of 10": microseconds("heurx", **default_population),
        "pycma": theirs,
    }
    rows = ([name, f"{each:.1f}", f"{theirs / each:.1f}"] for name, each in own.items())
    table("Own cost of a call:", ["Solver", "Microseconds", "Times quicker than pycma"], rows)


def busy(x, seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return float(np.abs(np.cumsum(np.hstack(x) - 1)).sum())


def processes(calls=400, seconds=0.02):
    space = heurx.Space(a=heurx.Reals(3, -5, 5), b=heurx.Integer(0, 20), c=heurx.Integer(-9, 9))

    def row(name, encoding):
        def timed(count, seconds=seconds):
            began = time.perf_counter()
            heurx.minimize(busy, encoding, args=(seconds,), max_evaluations=calls, seed=1, processes=count)
            return time.perf_counter() - began

        timed(None, 0)
        one, two = timed(None), timed(2)
        return [name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}"]

    rows = (row(*case) for case in (("10 reals", heurx.Reals(10, -5, 5)), ("3 reals and 2 integers", space)))
    table("Seconds:", ["Encoding", "One process", "Two", "Ratio"], rows)


PARTS = {
    "small": partial(bbob, 100, range(6, 11), ["pycma", "dual_annealing", "differential_evolution"]),
    "large": partial(bbob, 2000, range(6, 9), ["pycma"]),
    "mixint": mixint,
    "noisy": noisy,
    "cost": cost,
    "processes": processes,
}
