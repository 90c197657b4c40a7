"""The default strategy parameters of CMA-ES (Hansen 2016, "The CMA Evolution Strategy: A Tutorial")."""

import math

import numpy as np


def usual_population(size: int) -> int:
    return 4 + int(3 * math.log(max(1, size)))


class Rates:
    """For `size` numbers. A diagonal matrix has less to learn, and so learns faster (Ros and Hansen 2008)."""

    def __init__(self, size: int, population: int, diagonal: bool, active: bool) -> None:
        raw = math.log((population + 1) / 2) - np.log(np.arange(1, population + 1))
        self.parents = population // 2
        good, bad = raw[: self.parents], raw[self.parents :]
        self.recombination = good / good.sum()
        mass = self.effective_parents = float(1 / np.sum(self.recombination**2))

        self.step_path = (mass + 2) / (size + mass + 5)
        self.damping = 1 + self.step_path + 2 * max(0.0, math.sqrt((mass - 1) / (size + 1)) - 1)
        self.expected_length = math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size**2))
        self.shape_path = (4 + mass / size) / (size + 4 + 2 * mass / size)

        speed = (size + 2) / 3 if diagonal else 1.0
        self.rank_one = speed * 2 / ((size + 1.3) ** 2 + mass)
        rank_mu = speed * 2 * (0.25 + mass - 2 + 1 / mass) / ((size + 2) ** 2 + mass)
        self.rank_mu = min(1 - self.rank_one, rank_mu)

        # The worse half counts against the matrix (Jastrebski and Arnold 2006), but leaves it positive.
        against = min(
            1 + self.rank_one / self.rank_mu,
            1 + 2 * (bad.sum() ** 2 / np.sum(bad**2)) / (mass + 2),
            speed * (1 - self.rank_one - self.rank_mu) / (size * self.rank_mu),
        )
        self.weights = np.concatenate([self.recombination, active * against * bad / -bad.sum()])
