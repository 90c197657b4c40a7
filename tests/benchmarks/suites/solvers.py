"""Tours from `auto` beside those of dedicated TSP solvers."""

import json
import math
import os
import subprocess
import sys
from functools import partial
from statistics import mean

import numpy as np

import heurx
from harness import data_folder, peer, table
from heurx_tsp import known_optimum, load_cities

SEEDS = (1, 2, 3)
SEVEN = ("pr1002", "pcb1173", "fl1577", "pr2392", "pcb3038", "fnl4461", "rl5915")
GENERATED = (
    "uniform:2000,seed=11",
    "uniform:5000,seed=12",
    "clustered:2000,seed=13",
    "clustered:5000,seed=14",
)
PEERS = {"LKH": "elkai==2.0.1", "fast-tsp": "fast-tsp==0.2.2", "OR-Tools": "ortools~=9.15.0"}


def source_of(name):
    return name if ":" in name else data_folder() / f"tsplib/{name}.tsp"


def solve(source, seconds, seed, search="auto"):
    """Each run loads its instance afresh. It stops at a known optimum, which changes no result."""
    composition = heurx.compose("tsp", search, source)
    optimum = composition.instance.reference
    return composition.run(time_limit=seconds, seed=seed, target=optimum and optimum.value)


def our_length(name, seconds, search="auto", seeds=SEEDS):
    return mean(solve(source_of(name), seconds, seed, search).objective for seed in seeds)


def their_length(solver, name, seconds):
    """LKH's best candidates can use up a short limit, so then it also tries quicker ones."""
    cities = load_cities(source_of(name))
    hurried = solver == "LKH" and len(cities) > 1000 * seconds
    variants = ["POPMUSIC", "DELAUNAY"] if hurried else ["POPMUSIC"]
    return np.fmin.reduce([mean_length(solver, variant, cities, seconds) for variant in variants])


def mean_length(solver, variant, cities, seconds):
    """The mean over the runs that gave a tour, or NaN. Only LKH takes a seed or a variant."""
    optimum, lengths = known_optimum(cities), []
    task = {"peer": solver, "points": cities.points, "seconds": seconds, "optimum": optimum and int(optimum)}
    for seed in SEEDS if solver == "LKH" and seconds <= 10 else SEEDS[:1]:
        if tour := peer("tsp_solvers", [PEERS[solver], "numpy"], seed=seed, variant=variant, **task)["tour"]:
            assert sorted(tour) == list(range(len(cities)))
            lengths.append(cities.tour_length(tour))
    return mean(lengths) if lengths else math.nan


def gaps(name, lengths):
    return 100 * (np.array(lengths) / known_optimum(load_cities(source_of(name))) - 1)


def shown(values):
    return ["no tour" if math.isnan(value) else f"{value:.3f}" for value in values]


def with_mean(names, measure):
    rows = []
    for name in names:
        rows.append(measure(name))
        yield name, *shown(rows[-1])
    yield "Mean", *shown(np.nanmean(rows, axis=0))
    yield "Median", *shown(np.nanmedian(rows, axis=0))


def against_peers(seconds):
    def measure(name):
        return gaps(name, [our_length(name, seconds), *(their_length(s, name, seconds) for s in PEERS)])

    table(f"Gap % in {seconds} s", ["Instance", "heurx", *PEERS], with_mean(SEVEN, measure))


def generated():
    def measure(name):
        return [100 * (our_length(name, 10) / their_length("LKH", name, 10) - 1)]

    table("Generated instances in 10 s", ["Instance", "% longer than LKH's"], with_mean(GENERATED, measure))


def small():
    def rows():
        for kind, pattern in {"symmetric": "tsplib/*.tsp", "asymmetric": "atsp/*.atsp"}.items():
            paths = [path for path in sorted(data_folder().glob(pattern)) if len(load_cities(path)) <= 700]
            runs = [solve(path, 3, seed) for path in paths for seed in SEEDS]
            found, seconds = [run.reference.gap for run in runs], [run.seconds.to_best for run in runs]
            yield kind, len(paths), f"{found.count(0)} of {len(runs)}", *shown([max(found), mean(seconds)])

    header = ["Kind", "Instances", "Optimal runs", "Worst gap %", "Mean seconds to the best"]
    table("Up to 700 cities in 3 s", header, rows())


def large():
    def rows():
        lengths = our_length("usa13509", 30), their_length("LKH", "usa13509", 30)
        yield "usa13509", 30, *shown(gaps("usa13509", lengths))
        yield "pla85900", 60, *shown(gaps("pla85900", [our_length("pla85900", 60)])), "not run"

    table("Gap % on large instances", ["Instance", "Seconds", "heurx", "LKH"], rows())


def million():
    def row(seconds):
        arguments = f"compose --problem tsp --instance uniform:1000000 --seed 1 --json --time-limit {seconds}"
        command = [sys.executable, "-m", "heurx", *arguments.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            result, kilobytes = json.load(process.stdout), os.wait4(process.pid, 0)[2].ru_maxrss
        taken = result["seconds"]["total"] - result["seconds"]["compile"]
        excess = 100 * (result["objective"] / (0.7124 * math.sqrt(1e6 * 1e12)) - 1)
        return seconds, f"{taken:.2f}", f"{excess:.2f}", kilobytes // 1024

    header = ["Limit, s", "Taken, s", "% above 0.7124 sqrt(n area)", "Peak memory, MiB"]
    table("A million uniform cities", header, map(row, (1, 3, 10, 120)))


def searches():
    seeds = {"ga": SEEDS, "ils": SEEDS[:1], "grasp": SEEDS[:1]}

    def measure(name):
        return gaps(name, [our_length(name, 10, search, seeds[search]) for search in seeds])

    table("Gap % of single searches in 10 s", ["Instance", *seeds], with_mean(SEVEN, measure))


PARTS = {
    "one-second": partial(against_peers, 1),
    "ten-seconds": partial(against_peers, 10),
    "generated": generated,
    "small": small,
    "large": large,
    "million": million,
    "searches": searches,
}
