"""Open tours beside closed ones, and the reading of large tables."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import heurx
from harness import table
from heurx_knapsack import Knapsack
from heurx_tsp import Tsp

INSTANCES = [f"{kind}:1000,seed={seed}" for kind in ("uniform", "clustered") for seed in (11, 12)]
TOURS = {
    "Closed": {},
    "Open": {"open": True},
    "Fixed first": {"open": True, "first": 1},
    "Fixed first and last": {"first": 1, "last": 2},
}
GAPS = {"ils": 0.5, "ga": 1, "tabu": 4, "sa": 4}
SEEDS = (1, 2, 3)
REFERENCE_SECONDS, MOST_SECONDS = 0.5, 2


def seconds_to(composition, search, length, seed):
    """Annealing spreads its cooling over the budget, so its budget grows until one run gets there."""
    limit = 0.01 if search == "sa" else MOST_SECONDS
    while True:
        result = composition.run(time_limit=limit, target=length, seed=seed)
        if result.objective <= length or limit >= MOST_SECONDS:
            return result.seconds.construct + result.seconds.search, result.objective <= length
        limit = min(1.5 * limit, MOST_SECONDS)


def tour_rows():
    instances = {name: [Tsp(**ends).load(source) for source in INSTANCES] for name, ends in TOURS.items()}
    best = {
        instance: heurx.compose("tsp", "ils", instance).run(time_limit=REFERENCE_SECONDS, seed=0).objective
        for loaded in instances.values()
        for instance in loaded
    }
    for search, gap in GAPS.items():
        cells, closed = [], None
        for loaded in instances.values():
            runs = [
                seconds_to(
                    heurx.compose("tsp", search, instance), search, best[instance] * (1 + gap / 100), seed
                )
                for instance in loaded
                for seed in (SEEDS[:1] if search == "ga" else SEEDS)
            ]
            seconds, missed = np.exp(np.log([s for s, _ in runs]).mean()), sum(not hit for _, hit in runs)
            closed = closed or seconds
            cells.append(
                f"{1000 * seconds:.1f} ({seconds / closed:.2f})" + f", {missed} missed" * bool(missed)
            )
        yield [f"`{search}`", f"{gap}%", *cells]


def tours():
    table("Milliseconds to the gap (and the ratio to closed tours)", ["Search", "Gap", *TOURS], tour_rows())


def reading_rows(folder):
    rng, names = np.random.default_rng(1), [f"stop{k}" for k in range(1000)]
    matrix = pd.DataFrame(rng.integers(1, 10**5, (1000, 1000)) / 10, names, names)
    roads = matrix.iloc[:700, :700].rename_axis(index="from", columns="to").stack().rename("km")
    points = pd.DataFrame(rng.random((300_000, 2)).round(6), columns=["x", "y"])
    items = pd.DataFrame(rng.integers(1, 1000, (300_000, 2)), columns=["profit", "weight"])
    for name, frame, load in (
        ("A labelled matrix of 1,000 cities", matrix, Tsp().read_places),
        ("490,000 roads", roads.to_frame(), Tsp().read_places),
        ("300,000 points", points, Tsp().read_places),
        ("300,000 items", items, Knapsack(capacity=1000).read),
    ):
        frame.to_csv(folder / "t.csv")
        seconds = []
        for source in folder / "t.csv", frame:
            began = time.perf_counter()
            load(source)
            seconds.append(f"{time.perf_counter() - began:.2f}")
        yield [name, f"{(folder / 't.csv').stat().st_size / 1e6:.1f}", *seconds]


def reading():
    with tempfile.TemporaryDirectory() as folder:
        table(
            "Seconds to read", ["Table", "MB as CSV", "From CSV", "From a frame"], reading_rows(Path(folder))
        )


PARTS = {"tours": tours, "reading": reading}
