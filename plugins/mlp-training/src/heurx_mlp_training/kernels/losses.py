"""The losses. Outputs and targets have a line for each output; only the first `rows` of a line are real."""

import math

import numpy as np

from heurx import Array, helper
from heurx_mlp_training.kernels.vectors import ONE, ZERO, copy_rows, exp, kernel

CROSS_ENTROPY, SQUARED_ERROR, CLASSIFICATION_ERROR = range(3)
LOSSES = {
    "cross-entropy": CROSS_ENTROPY,
    "squared-error": SQUARED_ERROR,
    "classification-error": CLASSIFICATION_ERROR,
}
_PRODUCT_BITS = 1000  # A double holds a product up to 2 ** 1023.
# Uncompiled, a Python float would take on the single precision of what is added to it.
_NOTHING, _EMPTY_PRODUCT = np.float64(0), np.float64(1)


@kernel
def squared_error(outputs: Array, targets: Array, rows: int) -> float:
    total = _NOTHING
    for output in range(len(outputs)):
        given, wanted = outputs[output], targets[output]
        for row in range(rows):
            error = given[row] - wanted[row]
            total += error * error
    return total


@kernel
def binary_cross_entropy(logits: Array, targets: Array, rows: int) -> float:
    """The sum of log(1 + exp(z)) - t z, with one logarithm for a whole block of rows."""
    total = _NOTHING
    for start in range(0, rows, _PRODUCT_BITS):
        block, wanted, product = logits[start:rows][:_PRODUCT_BITS], targets[start:], _EMPTY_PRODUCT
        for row in range(len(block)):
            total += max(block[row], ZERO) - wanted[row] * block[row]
            product *= ONE + exp(-abs(block[row]))
        total += math.log(product)
    return total


@kernel
def softmax_cross_entropy(logits: Array, targets: Array, rows: int, largest: Array, sums: Array) -> float:
    """Logits count from their row's largest, so that none overflows. `largest` and `sums` are scratch."""
    _find_largest(largest, logits)
    for row in range(len(sums)):
        sums[row] = ZERO
    total = _NOTHING
    for output in range(len(logits)):
        given, wanted = logits[output], targets[output]
        for row in range(len(sums)):
            below = given[row] - largest[row]
            sums[row] += exp(below)
            total -= wanted[row] * below
    return total + _sum_of_logs(sums[:rows], _PRODUCT_BITS // math.ceil(math.log2(len(logits))))


@kernel
def binary_errors(outputs: Array, targets: Array, rows: int, threshold: float) -> float:
    errors = 0
    for row in range(rows):
        errors += (outputs[row] > threshold) != (targets[row] > ZERO)
    return float(errors)


@kernel
def class_errors(outputs: Array, targets: Array, rows: int, largest: Array, right: Array) -> float:
    """The first of a row's largest outputs wins. `largest` and `right` are scratch."""
    _find_largest(largest, outputs)
    for output in range(len(outputs) - 1, -1, -1):
        given, wanted = outputs[output], targets[output]
        for row in range(len(right)):
            is_wanted, was_right = wanted[row], right[row]
            right[row] = is_wanted if given[row] == largest[row] else was_right
    errors = _NOTHING
    for row in range(rows):
        errors += ONE - right[row]
    return errors


@kernel
def _find_largest(largest: Array, outputs: Array) -> None:
    copy_rows(largest, outputs[0])
    for output in range(1, len(outputs)):
        given = outputs[output]
        for row in range(len(largest)):
            largest[row] = max(largest[row], given[row])


@helper(unchecked=True, fastmath=True)
def _sum_of_logs(values: Array, block_size: int) -> float:
    total = _NOTHING
    for start in range(0, len(values), block_size):
        block, product = values[start : start + block_size], _EMPTY_PRODUCT
        for row in range(len(block)):
            product *= block[row]
        total += math.log(product)
    return total
