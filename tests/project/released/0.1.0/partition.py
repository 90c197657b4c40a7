import numpy as np

import heurx


def partition(source):
    """Split numbers into two heaps of equal sum."""
    numbers = np.loadtxt(source) if source else np.arange(1.0, 40.0) ** 2
    return heurx.CostFunction(
        lambda side: abs(numbers @ (2 * side - 1)), heurx.Bits(len(numbers)), name="heaps"
    )
