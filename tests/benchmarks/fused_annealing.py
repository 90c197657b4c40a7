"""Annealing with 2-opt as one numba function without bounds checks: what composing must not lose to."""

import math

import numba
import numpy as np


@numba.njit(inline="always")
def next_bits(state):
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@numba.njit(inline="always")
def below(bits, limit):
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@numba.njit(error_model="numpy")
def anneal(x, y, near, tour, hot, cold, steps):
    """Changes `tour`, and returns the change in its length."""
    size, state, change = len(tour), np.uint64(1), 0.0
    position = np.empty(size, np.uint32)
    for place in range(size):
        position[tour[place]] = place

    def distance(a, b):
        return np.floor(math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2) + 0.5)

    def wrapped(place):
        return np.uint32(place if 0 <= place < size else place % size)

    for level in range(1000):
        temperature = hot * (cold / hot) ** (level / 999)
        for _ in range(steps // 1000):
            state, bits = next_bits(state)
            a = np.uint32(below(bits, size))
            state, bits = next_bits(state)
            index = below(bits, 2 * near.shape[1])
            c, way = near[a, index >> 1], 1 - 2 * (index & 1)
            b, d = tour[wrapped(position[a] + way)], tour[wrapped(position[c] + way)]
            if (b == c) | (a == d):
                continue
            delta = distance(a, c) + distance(b, d) - distance(a, b) - distance(c, d)
            if delta >= 37 * temperature:
                continue
            if delta > 0:
                state, bits = next_bits(state)
                draw, z = np.int64(bits >> np.uint64(11)) * 2.0**-53, delta / temperature
                if draw * (1 + z * (1 + z * (0.5 + z / 6))) > 1 or draw > math.exp(-z):
                    continue
            left, right = (position[b], position[c]) if way == 1 else (position[c], position[b])
            first, length = np.int64(left), wrapped(np.int64(right) - np.int64(left)) + 1
            if 2 * length > size:
                first, length = first + length, size - length
            for offset in range(length // 2):
                low, high = wrapped(first + offset), wrapped(first + length - 1 - offset)
                tour[low], tour[high] = tour[high], tour[low]
                position[tour[low]], position[tour[high]] = low, high
            change += delta
    return change
