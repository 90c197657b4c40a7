"""A small problem whose optimum is known independently, and other things that many tests share."""

import numpy as np
from scipy.optimize import linear_sum_assignment

import heurx
from heurx import Array, compiled, component

FIVE_CITIES = np.array(
    [[0, 2, 4, 5, 3], [2, 0, 3, 6, 4], [4, 3, 0, 5, 5], [5, 6, 5, 0, 4], [3, 4, 5, 4, 0]], float
)


def five_cities(search, **choices):
    return heurx.compose("tsp", search, {"distances": FIVE_CITIES}, neighbourhood="adjacent-swap", **choices)


def order_of(letters):
    return ["ABCDE".index(letter) for letter in letters]


def cycle_of(order):
    """A tour, whichever city it starts from."""
    letters = "".join("ABCDE"[city] for city in order) if not isinstance(order, str) else order
    return min(letters[start:] + letters[:start] for start in range(5))


@compiled
class Assignment(heurx.Solution):
    costs: Array

    def evaluate(self):
        total = 0.0
        for row in range(len(self.values)):
            total += self.costs[row, self.values[row]]
        return total


@compiled
class Trades(heurx.Neighbourhood):
    solution: Assignment

    def sites(self):
        return len(self.solution.values)

    def moves_at(self, site):
        return len(self.solution.values) - 1

    def move_at(self, site, index):
        return site, index + (index >= site)

    def delta(self, move):
        (a, b), job, costs = move, self.solution.values, self.solution.costs
        return costs[a, job[b]] + costs[b, job[a]] - costs[a, job[a]] - costs[b, job[b]]

    def apply(self, move):
        (a, b), job = move, self.solution.values
        job[a], job[b] = job[b], job[a]


@component
class Trade:
    def build(self, scene):
        return Trades(scene.solution)


class AssignmentInstance(heurx.Instance):
    def __init__(self, size=12, seed=0):
        self.encoding = heurx.Permutation(size)
        self.costs = np.random.default_rng(seed).integers(1, 1000, (size, size)).astype(float)
        self.optimum = self.costs[linear_sum_assignment(self.costs)].sum()

    def solution(self):
        return Assignment(self.encoding.row(), self.costs)

    def defaults(self, search, budget):
        return {"neighbourhood": Trade()}

    def cost(self, solution):
        return self.costs[np.arange(len(solution)), solution].sum()
