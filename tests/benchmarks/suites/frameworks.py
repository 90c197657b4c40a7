"""Annealing and tabu search on tours, beside other frameworks."""

import time
from statistics import mean

import numpy as np

import heurx
from harness import data_folder, peer, table

SECONDS, SEEDS = 5, (1, 2, 3)
INSTANCES = ("fl417", "pcb442", "d493", "rat783", "pr1002", "pcb1173", "fl1577")
UNSEEN = ("att532", "pa561", "gr666", "pcb3038", "fnl4461", "pla7397")
PEERS = {"moptipy": ["python>=3.12", "moptipy==0.9.188"], "simanneal": ["simanneal==0.5.0", "numpy"]}


def path_of(name):
    return data_folder() / f"tsplib/{name}.tsp"


def fused_rate(instance, hot, cold, steps):
    from fused_annealing import anneal

    (x, y), near = instance.cities.points.T.copy(), instance.candidates().astype(np.uint32)
    anneal(x, y, near, instance.greedy_tour.astype(np.uint32), hot, cold, 1000)
    tour, began = instance.greedy_tour.astype(np.uint32), time.perf_counter()
    change = anneal(x, y, near, tour, hot, cold, steps)
    seconds, length = time.perf_counter() - began, instance.cities.tour_length
    assert length(tour) == length(instance.greedy_tour) + change
    return steps / seconds, length(tour)


def rates():
    two_opt = heurx.compose("tsp", "sa", path_of("pr1002"), neighbourhood="two-opt")
    instance, first = two_opt.instance, two_opt.run(time_limit=SECONDS, seed=1)
    options = first.composition["stages"][0]["search"][0]["options"]
    hot, cold = options["initial_temperature"], options["final_temperature"]
    measured = {
        "heurx, 2-opt": (first.evaluations / first.seconds.search, first.objective),
        "the same loop, fused by hand": fused_rate(instance, hot, cold, first.evaluations),
    }
    # With a hundredth of the steps, the peers do best from a cooler start.
    edge = instance.cities.tour_length(instance.greedy_tour) / len(instance.cities)
    task = {
        "points": instance.cities.points,
        "candidates": instance.candidates(),
        "start": instance.greedy_tour,
    }
    for name, requirements in PEERS.items():
        answer = peer(
            "annealers",
            requirements,
            peer=name,
            seconds=SECONDS,
            seed=1,
            hot=0.3 * edge,
            cold=0.03 * edge,
            **task,
        )
        assert instance.encoding.fault(np.array(answer["tour"])) is None
        measured[name] = answer["rate"], instance.cities.tour_length(answer["tour"])
    best_peer = max(measured[name][0] for name in PEERS)
    rows = (
        [
            name,
            f"{rate:,.0f}",
            f"{1e9 / rate:,.1f}",
            f"{rate / best_peer:.1f}",
            f"{instance.reference.gap(length, False):.2f}",
        ]
        for name, (rate, length) in measured.items()
    )
    table(
        "Annealing on pr1002, 5 s",
        ["", "Moves a second", "ns a move", "Times the faster peer", "Gap %"],
        rows,
    )


def gap_row(names, search, seeds):
    def gap(composition, seed):
        optimum = composition.instance.reference.value
        return composition.run(time_limit=SECONDS, target=optimum, seed=seed).reference.gap

    compositions = [heurx.compose("tsp", search, path_of(name)) for name in names]
    found = [[gap(composition, seed) for seed in seeds] for composition in compositions]
    return [f"`{search}`", *(f"{gap:.2f}" for gap in (*map(mean, found), np.mean(found), np.max(found)))]


def gaps():
    rows = (gap_row(INSTANCES, search, SEEDS) for search in ("sa", "tabu"))
    table("Gap % in 5 s", ["", *INSTANCES, "Mean", "Worst run"], rows)


def unseen():
    rows = (gap_row(UNSEEN, search, [1]) for search in ("sa", "tabu"))
    title = "Gap % in 5 s, one seed, on instances that played no part in tuning"
    table(title, ["", *UNSEEN, "Mean", "Worst run"], rows)


PARTS = {"rates": rates, "gaps": gaps, "unseen": unseen}
