"""One run of CMA-ES, from a start until it has converged."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from heurx import Array
from heurx_cma_es.cma.categories import Categories
from heurx_cma_es.cma.gaussian import Gaussian
from heurx_cma_es.cma.rates import Rates
from heurx_cma_es.cma.surrogate import Surrogate
from heurx_cma_es.coordinates import INTEGER, REAL
from heurx_cma_es.pricing import Pricing

_ROUNDING = 1e-14
# A run whose costs differ by less than this share of its distance from the best will never get there.
_HOPELESS = 1e-4
_GENERATIONS_BETWEEN_REVIEWS = 4


class Form(NamedTuple):
    """What stays the same from one restart to the next."""

    active: bool
    diagonal: bool
    surrogate: bool
    mirrored: bool
    noisy: bool


class Evolution:
    def __init__(self, pricing: Pricing, start: Array, step: float, population: int, form: Form) -> None:
        coordinates, self.pricing, self.population, self.form = pricing.coordinates, pricing, population, form
        self.size = size = coordinates.count_of(REAL, INTEGER)
        rates, counts = Rates(size, population, form.diagonal, form.active), coordinates.high[size:] + 1
        self.gaussian = Gaussian(coordinates.first(size), start[:size], step, rates, form.diagonal)
        self.categories = Categories(counts, rates.recombination, start[size:]) if len(counts) else None
        self.surrogate = Surrogate(self.gaussian, counts, form.noisy) if form.surrogate else None
        self.generations = 0
        self.leader, self.leading_cost = start, math.inf
        """The best point of the last generation."""
        self._bests: deque[float] = deque(maxlen=5 + math.ceil(10 * len(start) / population))
        self._record, self._record_generation, self._spread = math.inf, 0, math.inf
        self._patience = 30 + 60 * len(start) ** 1.5 / population
        self.gaussian.confine()

    def advance(self) -> None:
        pricing, gaussian = self.pricing, self.gaussian
        noise = self._noise()
        points = gaussian.points(noise)
        if self.categories:
            points = np.hstack([points, self.categories.draw(self.population, pricing.generator)])
        if self.surrogate:
            costs = self.surrogate.ranking_costs(points, pricing.costs, pricing.batch)
        else:
            costs = pricing.costs(points)
        order = costs.argsort(kind="stable")
        gaussian.learn(noise, order)
        if self.categories:
            self.categories.learn(points[:, self.size :], order)
        self.generations += 1
        if gaussian.reals < self.size or self.generations % _GENERATIONS_BETWEEN_REVIEWS == 0:
            gaussian.confine()
        self.leader, best = points[order[0]], float(costs[order[0]])
        self.leading_cost = best
        self._bests.append(best)
        self._spread = float(costs[order[self.population // 4]]) - best
        if best < self._record:
            self._record, self._record_generation = best, self.generations

    def centre(self) -> Array:
        """The likeliest point. With noise it is a better answer than the luckiest."""
        point = self.gaussian.points(np.zeros((1, self.size)))[0]
        return np.append(point, self.categories.likeliest()) if self.categories else point

    def has_converged(self) -> bool:
        if self.generations % _GENERATIONS_BETWEEN_REVIEWS or len(self._bests) < (self._bests.maxlen or 0):
            return False
        gaussian, run, best = self.gaussian, self.pricing.run, min(self._bests)
        spread = max(max(self._bests) - best, self._spread)
        behind = 0.0 if self.form.noisy or run.best_violation > 0 else best - run.best_cost
        if not spread > max(_ROUNDING * abs(best), _HOPELESS * behind) or not 1e-150 < gaussian.step < 1e150:
            return True
        # Under rising weights, a cost from long ago is no record to go by, but the run's best is.
        idle = min(self.generations - self._record_generation, run.iterations - run.best_iteration)
        stalled = idle > self._patience and not self.form.noisy
        return stalled or not (gaussian.deviations() > _ROUNDING * abs(gaussian.mean) + 1e-150).any()

    def _noise(self) -> Array:
        noise = self.gaussian.draw(self.population, self.form.mirrored, self.pricing.generator)
        if self.surrogate and (minimum := self.surrogate.minimum()) is not None:
            noise[0] = minimum
        return noise
