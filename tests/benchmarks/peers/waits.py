"""Runs under this heurx and under an earlier one, so it uses only what both have.

usage: waits.py CASE [NUMBER...], which prints a JSON list of seconds or of rates.
"""

import json
import sys
import time

import numpy as np

import heurx

CELL = """
@heurx.helper
def cost(x):
    total = 0.0
    for index in range(len(x)):
        total += WEIGHTS[index] * (x[index] - {number}) ** 2
    return total
"""


def plain():
    heurx.minimize(lambda x: x @ np.arange(30), heurx.Permutation(30), max_evaluations=1000, seed=1)
    return []


def edits(*numbers):
    """The wait of a run after each edit. A negative number stands for new data of that size."""
    cell, seconds = {"heurx": heurx, "WEIGHTS": np.ones(20)}, []
    for number in numbers:
        began = time.perf_counter()
        if number < 0:
            cell["WEIGHTS"] = np.arange(float(-number))
        else:
            exec(CELL.format(number=number), cell)
        heurx.minimize(cell["cost"], heurx.Permutation(len(cell["WEIGHTS"])), "sa", max_evaluations=1000)
        seconds.append(time.perf_counter() - began)
    return seconds


def operator(search, number):
    """A search on tours with an operator of the user's, whose code differs with `number`."""
    cell = {"heurx": heurx, "np": np}
    role, source = OPERATORS[search]
    exec(source.format(number=number), cell)
    heurx.compose("tsp", ["sa", "tabu"][search], **{role: cell["Own"]()}).run(max_evaluations=1000, seed=1)
    return []


OPERATORS = [
    (
        "cooling",
        """
@heurx.component
class Own:
    def build(self, scene):
        return Curve()

@heurx.compiled
class Curve:
    def levels(self, initial, final):
        return 0.0

    def temperature(self, initial, final, share):
        return final + (initial - final) * (1.0 - share) ** {number}.0
""",
    ),
    (
        "tabu_memory",
        """
@heurx.component
class Own:
    def build(self, scene):
        scene.part("neighbourhood", needs=("added", "dropped"))
        return Table(np.zeros(4096, np.int64))

@heurx.compiled
class Table:
    expiries: heurx.Array

    def expiry(self, change):
        return self.expiries[change.added[0] % 4096]

    def record(self, change, iteration, rng):
        self.expiries[change.dropped[0] % 4096] = iteration + {number}

    def clear(self):
        for index in range(4096):
            self.expiries[index] = 0
""",
    ),
]

POINTS = np.random.default_rng(0).random((200, 2))
DISTANCES = np.hypot(*(POINTS[:, None] - POINTS).T).copy()


def length(order):
    total = 0.0
    for index in range(len(order)):
        total += DISTANCES[order[index - 1], order[index]]
    return total


def reversal(order, first, last):
    if last - first + 1 == len(order):
        return 0.0
    before, after = order[first - 1], order[(last + 1) % len(order)]
    added = DISTANCES[before, order[last]] + DISTANCES[order[first], after]
    return added - DISTANCES[before, order[first]] - DISTANCES[order[last], after]


def rates():
    """Evaluations a second: the best of two runs of 2 s."""
    order, compiled = heurx.Permutation(200), heurx.helper(length)
    compositions = [
        heurx.compose("tsp", "sa", neighbourhood="two-opt"),
        heurx.compose("tsp", "tabu", neighbourhood="two-opt"),
        heurx.compose("knapsack", "sa", neighbourhood="flip"),
        heurx.compose(heurx.CostFunction(lambda x: x[0], order), "sa", neighbourhood="swap"),
        heurx.compose(heurx.CostFunction(compiled, order), "sa", neighbourhood="swap"),
        heurx.compose(heurx.CostFunction(compiled, order, deltas={"reverse": heurx.helper(reversal)}), "sa"),
    ]
    results = [[each.run(time_limit=2, seed=seed) for seed in range(2)] for each in compositions]
    return [max(run.evaluations / run.seconds.search for run in runs) for runs in results]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*map(int, sys.argv[2:]))))
