"""The genetic algorithm: its speed beside DEAP's, and what a second worker brings."""

from statistics import mean

import heurx
from harness import data_folder, peer, table

DEAP = ["deap==1.4.4"]
SEEDS = (1, 2, 3)
TOUR = """
import math, random
draw = random.Random(1).random
points = [(draw(), draw()) for _ in range(50)]
apart = [[math.dist(a, b) for b in points] for a in points]
def cost(order):
    return sum(apart[order[i - 1]][order[i]] for i in range(50))
"""
RASTRIGIN = """
import math
def cost(x):
    return sum(v * v + 10 - 10 * math.cos(2 * math.pi * v) for v in x)
"""
FUNCTIONS = {
    "Count of ones, 100 bits": (heurx.Bits(100), "def cost(bits):\n    return sum(bits)"),
    "Tour of 50 cities": (heurx.Permutation(50), TOUR),
    "Rastrigin, 20 reals": (heurx.Reals(20, -5, 5), RASTRIGIN),
}


def deap():
    def row(name, encoding, source):
        task = {"source": source, "encoding": encoding.name, "size": encoding.size, "seconds": 2}
        theirs, names = peer("deap_ga", DEAP, **task), {}
        exec(source, names)
        ours = heurx.minimize(names["cost"], encoding, search="ga", as_list=True, time_limit=2, seed=1)
        our_rate, their_rate = (
            ours.evaluations / ours.seconds.search,
            theirs["evaluations"] / theirs["seconds"],
        )
        rates = f"{our_rate:,.0f}", f"{their_rate:,.0f}", f"{our_rate / their_rate:.1f}"
        return name, *rates, f"{ours.objective:.3g}", f"{theirs['best']:.3g}"

    header = ["Function", "heurx", "DEAP", "Ratio", "heurx's best", "DEAP's best"]
    table("Evaluations a second", header, (row(name, *case) for name, case in FUNCTIONS.items()))


def measured(name, workers, **limits):
    """Mean seconds, loading included, and mean gap."""
    path = data_folder() / f"tsplib/{name}.tsp"
    runs = [heurx.compose("tsp", "ga", path).run(seed=seed, workers=workers, **limits) for seed in SEEDS]
    return mean(run.seconds.total - run.seconds.compile for run in runs), mean(r.reference.gap for r in runs)


def workers():
    def equal_work(name, evaluations):
        one, two = (measured(name, count, max_evaluations=evaluations) for count in (1, 2))
        return (
            name,
            f"{one[0]:.2f}",
            f"{two[0]:.2f}",
            f"{one[0] / two[0]:.2f}",
            f"{one[1]:.3f}",
            f"{two[1]:.3f}",
        )

    def less_time(name, seconds):
        settings = (1, seconds), (2, seconds / 1.6), (1, seconds / 1.6)
        return (
            name,
            seconds,
            *(f"{measured(name, count, time_limit=limit)[1]:.3f}" for count, limit in settings),
        )

    work = {"pcb3038": 5 * 10**7, "fnl4461": 7 * 10**7, "rl5915": 7 * 10**7, "usa13509": 15 * 10**7}
    header = ["Instance", "One worker, s", "Two, s", "Speed-up", "One worker, gap %", "Two, gap %"]
    table("The same number of evaluations", header, map(equal_work, work, work.values()))
    time = {"fnl4461": 0.8, "pla7397": 1.6, "usa13509": 3.2, "d18512": 4.8}
    header = ["Instance", "T, s", "One worker in T", "Two in T / 1.6", "One in T / 1.6"]
    table("Gap % in less time", header, map(less_time, time, time.values()))


PARTS = {"deap": deap, "workers": workers}
