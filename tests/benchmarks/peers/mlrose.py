"""mlrose-ky's annealing on a network with one hidden layer of tanh units and the log loss."""

import json
import sys
import time

import mlrose_ky
import numpy as np
from mlrose_ky.neural import NetworkWeights


class CountedWeights(NetworkWeights):
    evaluations = 0

    def evaluate(self, state):
        self.evaluations += 1
        return super().evaluate(state)


def anneal(inputs, labels, hidden, seconds):
    nodes = [inputs.shape[1] + 1, hidden, 1]
    cost = CountedWeights(inputs, labels, nodes, mlrose_ky.neural.activation.tanh)
    weights = nodes[0] * hidden + hidden
    problem = mlrose_ky.ContinuousOpt(weights, cost, maximize=False, min_val=-1e10, max_val=1e10, step=0.1)
    began = time.perf_counter()
    mlrose_ky.simulated_annealing(
        problem,
        max_attempts=10**9,
        init_state=np.random.default_rng(1).uniform(-0.2, 0.2, weights),
        random_state=1,
        state_fitness_callback=lambda **_: time.perf_counter() - began < seconds,
    )
    return {"evaluations": cost.evaluations, "seconds": time.perf_counter() - began}


task = json.load(sys.stdin)
examples = np.array(task["inputs"]), np.array(task["labels"]), task["hidden"]
anneal(*examples, seconds=0.1)
print(json.dumps(anneal(*examples, task["seconds"])))
