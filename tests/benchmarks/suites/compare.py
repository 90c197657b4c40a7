"""How long a comparison takes, and how often it claims a difference where there is none."""

import tempfile
import time
from pathlib import Path

import numpy as np

import heurx_stats
from harness import table, timed_command

SIZES = [(15, 3, 1), (200, 10, 50), (50_000, 4, 1), (30, 100, 10), (1000, 20, 50)]
TRIALS = 4000


def results(rng, instances, algorithms, seeds):
    """Each algorithm suits some instances, but none is better over all of them."""
    return (
        1000
        + rng.normal(size=(instances, algorithms, 1))
        + rng.normal(0, 0.5, (instances, algorithms, seeds))
    )


def columns(cube):
    instance, algorithm, seed = np.indices(cube.shape).reshape(3, -1).tolist()
    return {"instance": instance, "algorithm": algorithm, "seed": seed, "objective": cube.ravel().tolist()}


def timings(size, folder):
    data = columns(results(np.random.default_rng(1), *size))
    rows = (f"instance{i},solver{a},{s},{value:.4f}\n" for i, a, s, value in zip(*data.values(), strict=True))
    text = ",".join(data) + "\n" + "".join(rows)
    (folder / "plain.csv").write_text(text)
    (folder / "semicolons.csv").write_text(text.replace(",", ";").replace(".", ","))
    seconds = [timed_command("compare", folder / name)[0] for name in ("plain.csv", "semicolons.csv")]
    began = time.perf_counter()
    heurx_stats.compare(data)
    seconds.append(time.perf_counter() - began)
    return [f"{count:,}" for count in (len(data["seed"]), *size)] + [f"{value:.2f}" for value in seconds]


def speed():
    heurx_stats.compare(columns(results(np.random.default_rng(0), 5, 3, 1)))
    header = ["Rows", "Instances", "Algorithms", "Seeds", "Command", "Command, decimal commas", "Python"]
    with tempfile.TemporaryDirectory() as folder:
        table("Seconds per comparison", header, (timings(size, Path(folder)) for size in SIZES))


def false_claims(algorithms):
    rng, counts = np.random.default_rng(algorithms), np.zeros(3)
    for _ in range(TRIALS):
        cube = results(rng, 10, algorithms, 30)
        comparison = heurx_stats.compare(columns(cube))
        naive = heurx_stats.signed_rank_test((cube[:, 0] - cube[:, 1]).ravel())
        counts += [
            bool(comparison.winner),
            any(pair.better for pair in comparison.pairs),
            naive.p_value <= 0.05,
        ]
    return [algorithms, *(f"{100 * count / TRIALS:.1f}" for count in counts)]


def null():
    header = ["Algorithms", "Names a winner", "Separates any pair", "One pair, seeds taken as instances"]
    table(f"Percent of {TRIALS:,} trials under a true null", header, map(false_claims, (2, 3, 5)))


PARTS = {"speed": speed, "null": null}
