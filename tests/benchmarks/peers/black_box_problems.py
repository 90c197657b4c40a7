"""Test functions behind one interface: BBOB, COCO's mixed-integer suite, and noisy mixed functions."""

import contextlib
import math
import tempfile

import numpy as np


class Spent(Exception):  # noqa: N818
    """Ends a solver that would go past the budget, or has met the last target."""


class Problem:
    """`kinds` has "real", "log", "integer" or "choice" for each value. The least value is 0."""

    def __init__(self, function, kinds, low, high, budget, noise=None):
        self.function, self.kinds, self.budget, self.noise = function, kinds, budget, noise
        self.low, self.high = np.array(low, float), np.array(high, float)
        self.calls, self.best = 0, math.inf

    def __call__(self, x):
        if self.calls >= self.budget or (self.best <= 1e-8 and not self.noise):
            raise Spent
        self.calls += 1
        value = self.function(x)
        self.best = min(self.best, value)
        return self.noise(value) if self.noise else value


def bbob(function, dimension, instance, budget):
    import ioh

    problem = ioh.get_problem(function, instance, dimension)
    least = problem.optimum.y
    return Problem(
        lambda x: problem(x) - least, ["real"] * dimension, [-5] * dimension, [5] * dimension, budget
    )


def cheap(function, dimension, instance, budget):
    return Problem(
        lambda x: 1 + x[0] * x[1] + x.dot(x), ["real"] * dimension, [-5] * dimension, [5] * dimension, budget
    )


def mixint(function, dimension, instance, budget):
    import cocoex

    options = f"dimensions: {dimension} function_indices: {function}"
    suite = cocoex.Suite("bbob-mixint", f"instances: {instance}", options)
    problem = suite[0]
    # COCO tells the optimum only by writing it to a file.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        problem._best_parameter("print")
        least = problem(np.loadtxt("._bbob_problem_best_parameter.txt"))
    whole = problem.number_of_integer_variables
    kinds = ["integer"] * whole + ["real"] * (dimension - whole)
    bounds = problem.lower_bounds, problem.upper_bounds
    return Problem(lambda x, kept=suite: problem(x) - least, kinds, *bounds, budget)


def noisy(function, dimension, instance, budget):
    """The instance places the optimum, and seeds the noise."""
    rng = np.random.default_rng([function, instance])
    cost, kinds, low, high, noise = [separable, coupled, rugged][function - 1](rng)
    return Problem(cost, kinds, low, high, budget, noise)


def separable(rng):
    """Three reals, of which one on a log scale, two integers and a choice. The noise is 0.5."""
    rate, first, second = rng.uniform(-5, -1), *rng.uniform(-4, 4, 2)
    servers, buffer, fees = rng.integers(2, 16), rng.integers(5, 95), rng.permutation([0, 0.5, 1.5])

    def cost(x):
        reals = (math.log10(x[0]) - rate) ** 2 + (x[1] - first) ** 2 + abs(x[2] - second)
        return reals + 0.3 * abs(x[3] - servers) + ((x[4] - buffer) / 20) ** 2 + fees[int(x[5])]

    kinds = ["log", "real", "real", "integer", "integer", "choice"]
    return cost, kinds, [1e-6, -5, -5, 1, 0, 0], [1, 5, 5, 16, 100, 2], lambda v: v + rng.normal(0, 0.5)


def coupled(rng):
    """A rotated valley in five reals and three integers, and two choices. The noise is 20%, plus 0.1."""
    centre = np.concatenate([rng.uniform(-3, 3, 5), rng.integers(-6, 7, 3)])
    scales = np.array([1] * 5 + [0.5] * 3)
    shape = np.linalg.qr(rng.normal(size=(8, 8)))[0] * np.geomspace(0.3, 1.5, 8)[:, None]
    fees, factors = rng.permutation([0, 1, 2, 4]), rng.permutation([1, 1.5, 3])

    def cost(x):
        valley = np.sum((shape @ ((np.asarray(x[:8]) - centre) * scales)) ** 2)
        return factors[int(x[9])] * (valley + 1) - 1 + fees[int(x[8])]

    def noise(value):
        return value * math.exp(rng.normal(0, 0.2)) + rng.normal(0, 0.1)

    kinds = ["real"] * 5 + ["integer"] * 3 + ["choice"] * 2
    return cost, kinds, [-5] * 5 + [-10] * 3 + [0, 0], [5] * 5 + [10] * 3 + [3, 2], noise


def rugged(rng):
    """Ripples over three reals and an integer, whose optimum moves with a choice. The noise has outliers."""
    centres = rng.uniform(-2.5, 2.5, 3) + rng.uniform(-1.5, 1.5, (4, 3))
    count, fees = rng.integers(3, 28), rng.permutation([0, 1, 1.5, 3])

    def cost(x):
        offset = np.asarray(x[:3]) - centres[int(x[4])]
        ripples = np.sum(0.4 * offset**2 + 0.5 * (1 - np.cos(3 * offset)))
        return ripples + ((x[3] - count) / 5) ** 2 + fees[int(x[4])]

    kinds = ["real"] * 3 + ["integer", "choice"]
    return cost, kinds, [-5, -5, -5, 0, 0], [5, 5, 5, 30, 3], lambda v: v + 0.2 * rng.standard_t(3)
