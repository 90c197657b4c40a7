"""simanneal or DEAP on a plain Python function, each written as its own examples are."""

import json
import random
import sys
import time

import numpy as np
import plain_functions

task = json.load(sys.stdin)
function, size, evaluations = getattr(plain_functions, task["function"]), task["size"], task["evaluations"]
as_list, is_order = task["as_list"], task["encoding"] == "permutation"
random.seed(1)


def random_values():
    return random.sample(range(size), size) if is_order else [random.randrange(2) for _ in range(size)]


def anneal():
    from simanneal import Annealer

    class Problem(Annealer):
        copy_strategy, updates, steps = "slice" if as_list else "method", 0, evaluations
        Tmax, Tmin = task["temperatures"]

        def energy(self):
            return function(self.state)

        def move(self):
            state, a = self.state, int(random.random() * size)
            if is_order:
                b = int(random.random() * size)
                state[a], state[b] = state[b], state[a]
            else:
                state[a] ^= 1

    problem = Problem(random_values() if as_list else np.array(random_values()))
    began = time.perf_counter()
    return problem.anneal()[1], evaluations, time.perf_counter() - began


def evolve():
    import array

    from deap import algorithms, base, creator, tools

    creator.create("Fitness", base.Fitness, weights=(-1.0,))
    # An array.array is the individual that DEAP copies fastest, and numpy can view it without a copy.
    creator.create("Individual", array.array, typecode="q", fitness=creator.Fitness)
    toolbox, view = base.Toolbox(), array.array.tolist if as_list else np.asarray
    toolbox.register("evaluate", lambda individual: (function(view(individual)),))
    toolbox.register("mate", tools.cxPartialyMatched if is_order else tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutShuffleIndexes if is_order else tools.mutFlipBit, indpb=1 / size)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population, best = [creator.Individual(random_values()) for _ in range(100)], tools.HallOfFame(1)
    began = time.perf_counter()
    _, log = algorithms.eaSimple(
        population, toolbox, 0.9, 0.5, evaluations // 100, halloffame=best, verbose=False
    )
    return best[0].fitness.values[0], sum(log.select("nevals")), time.perf_counter() - began


cost, made, seconds = {"simanneal": anneal, "deap": evolve}[task["peer"]]()
print(json.dumps({"cost": float(cost), "rate": made / seconds}))
