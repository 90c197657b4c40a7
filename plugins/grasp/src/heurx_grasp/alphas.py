"""Reactive alpha (Prais and Ribeiro 2000). A fixed alpha is a list of one."""

import math

import numpy as np

from heurx import Array, Rng, compiled, state

_LEAST_WEIGHT = 0.02


@compiled
class Alphas:
    """Each is tried once, greediest first. Then its weight follows the mean cost that it has led to.

    The weight is the squared share of the way from the worst mean to the best, so the sign and the scale of
    the costs do not matter.
    """

    values: Array
    uses: Array
    means: Array
    draws: int = state(0)
    last: int = state(0)

    def reward(self, cost: float) -> None:
        """Note the cost that the last draw led to."""
        if self.draws > 0 and math.isfinite(cost):
            self.uses[self.last] += 1
            self.means[self.last] += (cost - self.means[self.last]) / self.uses[self.last]

    def draw(self, rng: Rng) -> float:
        self.last = self.draws if self.draws < len(self.values) else self._weighted(rng)
        self.draws += 1
        return float(self.values[self.last])

    def _weighted(self, rng: Rng) -> int:
        best, worst = math.inf, -math.inf
        for index in range(len(self.values)):
            if self.uses[index]:
                best, worst = min(best, self.means[index]), max(worst, self.means[index])
        while True:
            index = rng.below(len(self.values))
            known = self.uses[index] > 0 and 0 < worst - best < math.inf
            lead = (worst - self.means[index]) / (worst - best) if known else 1.0
            if rng.unit() < max(_LEAST_WEIGHT, lead * lead):
                return index


def new_alphas(values: Array) -> Alphas:
    return Alphas(values, np.zeros(len(values), np.int64), np.zeros(len(values)))
