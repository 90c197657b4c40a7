"""moptipy's and simanneal's annealing on a tour, each with the fastest 2-opt that its interface allows.

Both get the distance matrix, candidate lists, a greedy tour and temperatures for nothing, and compile
outside the time. Each cools by steps, so a short pilot run measures how many fit.
"""

import json
import random
import sys
import time

import numpy as np

task = json.load(sys.stdin)
points, near, start = np.array(task["points"]), np.array(task["candidates"]), np.array(task["start"])
matrix = (np.linalg.norm(points[:, None] - points, axis=2) + 0.5).astype(np.int64)
size, hot, cold = len(start), task["hot"], task["cold"]


def with_moptipy():
    import numba
    from moptipy.algorithms.modules.temperature_schedule import ExponentialSchedule
    from moptipy.algorithms.so.simulated_annealing import SimulatedAnnealing
    from moptipy.api.execution import Execution
    from moptipy.api.objective import Objective
    from moptipy.api.operators import Op0, Op1
    from moptipy.spaces.permutations import Permutations

    @numba.njit
    def length(tour, matrix):
        total = matrix[tour[-1], tour[0]]
        for place in range(1, len(tour)):
            total += matrix[tour[place - 1], tour[place]]
        return total

    @numba.njit
    def reverse_to_candidate(source, target, near):
        here, there, after = np.random.randint(len(source)), 0, np.random.randint(2)
        wanted = near[source[here], np.random.randint(near.shape[1])]
        while source[there] != wanted:
            there += 1
        low, high = min(here, there) + after, max(here, there) + after
        for place in range(len(source)):
            target[place] = source[low + high - 1 - place if low <= place < high else place]

    class Length(Objective):
        def evaluate(self, x):
            return length(x, matrix)

    class Given(Op0):
        def op0(self, random, dest):
            dest[:] = start

    class Reversal(Op1):
        def op1(self, random, dest, x):
            reverse_to_candidate(x, dest, near)

    def anneal(steps):
        schedule = ExponentialSchedule(hot, 1 - (cold / hot) ** (1 / steps))
        execution = Execution().set_solution_space(Permutations.standard(size)).set_objective(Length())
        execution.set_algorithm(SimulatedAnnealing(Given(), Reversal(), schedule))
        with execution.set_rand_seed(task["seed"]).set_max_fes(steps).execute() as process:
            best = process.create()
            process.get_copy_of_best_y(best)
            return best

    return anneal


def with_simanneal():
    from simanneal import Annealer

    rows, lists, draw = matrix.tolist(), near.tolist(), random.Random(task["seed"]).random

    class Tour(Annealer):
        copy_strategy, updates, Tmax, Tmin = "method", 0, hot, cold

        def energy(self):
            return int(matrix[self.state, np.roll(self.state, 1)].sum())

        def move(self):
            tour, here, after = self.state, int(draw() * size), draw() < 0.5
            there = int((tour == lists[tour.item(here)][int(draw() * len(lists[0]))]).argmax())
            low, high = (here + after, there + after) if here < there else (there + after, here + after)
            a, b, c, d = tour.item(low - 1), tour.item(low), tour.item(high - 1), tour.item(high % size)
            tour[low:high] = tour[low:high][::-1]
            return rows[a][c] + rows[b][d] - rows[a][b] - rows[c][d]

    def anneal(steps):
        annealer = Tour(start.astype(np.int16))
        annealer.steps = steps
        return annealer.anneal()[0]

    return anneal


def timed(steps):
    began = time.perf_counter()
    return anneal(steps), time.perf_counter() - began


anneal = {"moptipy": with_moptipy, "simanneal": with_simanneal}[task["peer"]]()
anneal(10)
steps = int(40_000 * task["seconds"] / timed(40_000)[1])
tour, seconds = timed(steps)
print(json.dumps({"tour": tour.tolist(), "rate": steps / seconds}))
