"""Loops over all rows of one unit, each of which becomes vector instructions."""

import numpy as np

from heurx import Array, helper

LINEAR, RELU, TANH, SIGMOID, STEP = range(5)
FUNCTIONS = {"linear": LINEAR, "relu": RELU, "tanh": TANH, "sigmoid": SIGMOID, "step": STEP}
ZERO, ONE, TWO = np.float32(0), np.float32(1), np.float32(2)

_LOG2_E = np.float32(1 / np.log(2))
_LARGEST_POWER = np.float32(60)
# A least-squares fit of (2 ** x - 1) / x on [0, 1].
_C1, _C2, _C3, _C4, _C5 = np.array([0.69315308, 0.24015361, 0.05582631, 0.00898934, 0.00187758], np.float32)

kernel = helper(unchecked=True, fastmath=True, inline=False)


@helper(fastmath=True, inline=True)
def exp(x: np.float32) -> np.float32:
    """Good to a few parts in ten million, and clamped to 2 ** ±60. The library's would not vectorise."""
    power = min(max(x * _LOG2_E, -_LARGEST_POWER), _LARGEST_POWER)
    whole = np.floor(power)
    part = power - whole
    two_to_the_whole = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return two_to_the_whole * (ONE + part * (_C1 + part * (_C2 + part * (_C3 + part * (_C4 + part * _C5)))))  # type: ignore[no-any-return]


@kernel
def activate(function: int, values: Array, sums: Array) -> None:
    """A linear unit is read from its sums, and so needs nothing."""
    if function == RELU:
        for row in range(len(values)):
            values[row] = max(sums[row], ZERO)
    elif function == STEP:
        for row in range(len(values)):
            values[row] = ONE if sums[row] > ZERO else ZERO
    elif function != LINEAR:
        stretch = TWO if function == TANH else ONE  # tanh(x) = 2 sigmoid(2 x) - 1
        for row in range(len(values)):
            values[row] = stretch / (ONE + exp(-stretch * sums[row])) - (stretch - ONE)


@kernel
def add_weighted(result: Array, base: Array, weights: Array, sources: Array) -> None:
    """result = base + weights @ sources, for the first of the sources. `base` must not be `result`."""
    weight = np.float32(weights[0])
    for row in range(len(result)):
        result[row] = base[row] + weight * sources[0, row]
    fours_end = len(weights) - (len(weights) - 1) % 4
    for at in range(1, fours_end, 4):
        _accumulate_four(result, weights[at : at + 4], sources[at : at + 4])
    for at in range(fours_end, len(weights)):
        weight, source = np.float32(weights[at]), sources[at]
        for row in range(len(result)):
            result[row] += weight * source[row]


@kernel
def _accumulate_four(result: Array, weights: Array, sources: Array) -> None:
    """Four sources in one pass save three quarters of the stores."""
    a, b = np.float32(weights[0]), np.float32(weights[1])
    c, d = np.float32(weights[2]), np.float32(weights[3])
    for row in range(len(result)):
        result[row] += a * sources[0, row] + b * sources[1, row] + c * sources[2, row] + d * sources[3, row]


@kernel
def add_change(result: Array, base: Array, weight: float, new: Array, old: Array) -> None:
    single = np.float32(weight)
    for row in range(len(result)):
        result[row] = base[row] + single * (new[row] - old[row])


@kernel
def copy_rows(target: Array, source: Array) -> None:
    for row in range(len(target)):
        target[row] = source[row]
