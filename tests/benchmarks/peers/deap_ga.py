"""DEAP's own `eaSimple`, with its usual operators, on a cost function given as source text."""

import json
import random
import sys
import time

from deap import algorithms, base, creator, tools

POPULATION = 100
task = json.load(sys.stdin)
size, names = task["size"], {}
exec(task["source"], names)

creator.create("Cost", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.Cost)
toolbox = base.Toolbox()
toolbox.register("evaluate", lambda individual: (names["cost"](individual),))
toolbox.register("select", tools.selTournament, tournsize=3)


def copy(individual):
    """Several times quicker than DEAP's default, a deep copy."""
    clone = creator.Individual(individual)
    clone.fitness.wvalues = individual.fitness.wvalues
    return clone


def genes():
    if task["encoding"] == "permutation":
        return random.sample(range(size), size)
    return [random.randrange(2) if task["encoding"] == "bits" else random.uniform(-5, 5) for _ in range(size)]


toolbox.register("clone", copy)
if task["encoding"] == "permutation":
    toolbox.register("mate", tools.cxOrdered)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=1 / size)
elif task["encoding"] == "bits":
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / size)
else:
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=1 / size)

random.seed(1)
population = [creator.Individual(genes()) for _ in range(POPULATION)]
evaluations, best, began = 0, float("inf"), time.perf_counter()
while (seconds := time.perf_counter() - began) < task["seconds"]:
    population, log = algorithms.eaSimple(population, toolbox, cxpb=0.9, mutpb=0.2, ngen=10, verbose=False)
    evaluations += sum(log.select("nevals"))
    best = min(best, *(individual.fitness.values[0] for individual in population))
print(json.dumps({"evaluations": evaluations, "seconds": seconds, "best": best}))
