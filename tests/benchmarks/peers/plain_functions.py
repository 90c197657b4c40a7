"""The cost functions that heurx and its peers are all given."""

import numpy as np

points = np.random.default_rng(0).random((50, 2))
matrix = np.hypot(*(points[:, None] - points).T)
rows, signs = matrix.tolist(), np.random.default_rng(0).normal(size=100)


def tour_by_loop(order):
    return sum(rows[order[i - 1]][order[i]] for i in range(len(order)))


def tour_by_numpy(order):
    return matrix[order[:-1], order[1:]].sum() + matrix[order[-1], order[0]]


def linear(bits):
    return signs @ bits
