"""Knapsacks: published optima, and two exact solvers given the same time."""

from statistics import mean

import numpy as np

import heurx
from harness import data_folder, peer, table
from heurx_knapsack import Knapsack

SECONDS = 5
PEERS = {"HiGHS": ("knapsack_highs", ["highspy>=1.9"]), "CP-SAT": ("knapsack_cpsat", ["ortools>=9.15"])}
SEARCHES = ["hill-climbing", "sa", "tabu", "ga", "grasp", "ils"]
CLASSES = ["uncorrelated", "weakly-correlated", "strongly-correlated"]


def path(name):
    return data_folder() / "knapsack" / name


def solve(source, search, seconds, target=None, seed=1, **reading):
    """The time limit covers reading the instance and its relaxation."""
    return heurx.compose(Knapsack(**reading), search, source).run(
        time_limit=seconds, target=target, seed=seed
    )


def peer_profit(name, items):
    """Recomputed in integers; None if the peer's tolerances let it exceed a capacity."""
    task = {"profits": items.profits, "weights": items.weights, "capacities": items.capacities}
    packed = np.array(peer(*PEERS[name], seconds=SECONDS, **task)["packed"], np.int64)
    return items.profit_of(packed) if min(items.room_left(packed)) >= 0 else None


def optimum_by_dynamic_programming(items):
    best = np.zeros(items.capacities[0] + 1, np.int32)
    for profit, weight in zip(items.profits.tolist(), items.weights[0].tolist(), strict=True):
        np.maximum(best[weight:], best[:-weight] + profit, out=best[weight:])
    return int(best[-1])


def against_peers(title, cases, digits):
    """A case is a label, a source and reading options. Where none is published, the best found is used."""
    gaps = {name: [] for name in ("heurx", *PEERS)}

    def rows():
        for label, source, reading in cases:
            instance = Knapsack(**reading).load(source)
            known = instance.reference and instance.reference.value
            target = known if known and instance.reference.kind == "optimum" else None
            profits = {"heurx": solve(source, "auto", SECONDS, target, **reading).objective}
            profits |= {name: peer_profit(name, instance.items) for name in PEERS}
            best = known or max(profit or 0 for profit in profits.values())
            for name, profit in profits.items():
                gaps[name].append(0 if profit is None else 100 * (best - profit) / best)
            yield (
                label,
                f"{best:,}",
                *("overloaded" if p is None else f"{best - p:,}" for p in profits.values()),
            )
        yield "**Mean gap, %**", "", *(f"**{mean(values):.{digits}f}**" for values in gaps.values())

    table(f"{title}: profit short of the reference in {SECONDS} s", ["Instance", "Reference", *gaps], rows())


def to_optimum(label, cases):
    """One row, on pairs of a source and its optimum."""
    runs = [(solve(source, "tabu", 1, optimum), optimum) for source, optimum in cases]
    reached = sum(result.objective == optimum for result, optimum in runs)
    return label, f"{reached} of {len(runs)}", f"{max(result.seconds.to_best for result, _ in runs):.3f}"


def one_constraint():
    def published(pattern):
        return [(file, Knapsack().load(file).reference.value) for file in sorted(path("").glob(pattern))]

    def rows():
        yield to_optimum("large_scale, 100 to 10,000 items", published("pisinger_plain/large_scale/*"))
        yield to_optimum("kplib, 13 classes of 1,000 items", published("kplib/*/*/*/*.kp"))
        for ratio in (0.05, 0.3, 0.6, 0.9):
            sources = [f"{kind}:{n},ratio={ratio},seed=77" for kind in CLASSES for n in (200, 2000)]
            optima = [optimum_by_dynamic_programming(Knapsack().load(source).items) for source in sources]
            yield to_optimum(
                f"Generated, capacity {ratio:.0%} of the weight", zip(sources, optima, strict=True)
            )

    table("`tabu` within 1 s", ["Instances", "Optimum reached", "Longest time to the best, s"], rows())


def multidimensional():
    sizes = {5: "10.250", 6: "10.500", 8: "30.250", 9: "30.500"}
    names = [(f"{size}-{first}", file) for file, size in sizes.items() for first in ("00", "10", "20")]
    cases = [(name, path(f"orlib/mknapcb{file}.txt"), {"pick": name}) for name, file in names]
    against_peers("Chu and Beasley's instances", cases, 3)


def jooken():
    files = sorted(path("jooken").glob("*/test.in"))
    against_peers(
        "Jooken's instances", [(file.parent.name.removesuffix("_s_100"), file, {}) for file in files], 6
    )


def other_capacities():
    generated = [
        "chu-beasley:400,constraints=20,ratio=0.1,seed=77",
        "chu-beasley:300,constraints=8,ratio=0.9,seed=77",
        "weakly-correlated:1000,constraints=15,ratio=0.4,seed=77",
    ]
    against_peers("Generated instances", [(f"`{source}`", source, {}) for source in generated], 3)
    file = path("jooken/n_400_c_100000000_g_10_f_0.1_eps_0.0001_s_100/test.in")
    cases = [
        (f"Capacity {capacity:,}", file, {"capacity": capacity}) for capacity in (73_000_000, 260_000_000)
    ]
    against_peers("Jooken's n_400_c_100000000_g_10 with other capacities", cases, 6)


def searches():
    cases = {
        "knapPI_2_10000": (path("pisinger_plain/large_scale/knapPI_2_10000_1000_1"), {}),
        "Jooken, n 1200, c 1e10, g 14": (next(path("jooken").glob("n_1200_c_10000000000_g_14*/test.in")), {}),
        "10.250-05": (path("orlib/mknapcb5.txt"), {"pick": "10.250-05"}),
        "30.500-05": (path("orlib/mknapcb9.txt"), {"pick": "30.500-05"}),
    }

    def row(search):
        results = [solve(source, search, 1, **reading) for source, reading in cases.values()]
        return f"`{search}`", *(f"{result.reference.gap:.4f}" for result in results)

    table("Gap, %, with defaults in 1 s", ["Search", *cases], map(row, SEARCHES))


PARTS = {
    "one-constraint": one_constraint,
    "multidimensional": multidimensional,
    "jooken": jooken,
    "other-capacities": other_capacities,
    "searches": searches,
}
