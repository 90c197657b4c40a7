"""The core: the items whose packing is in doubt (Balas and Zemel 1980)."""

import numpy as np

from heurx import Array

_SMALLEST = 64
# With `nothing`, these fill whole vectors in the shortlist's screen.
_FOR_ONE, _FOR_SEVERAL = 383, 127
_PER_CONSTRAINT = 3


def choose_core(
    reduced_profits: Array, fitting: int, gap: float, constraints: int, size: int | None
) -> Array:
    """Places in the order of merit, which breaks at `fitting`. `constraints` counts those that bind.

    Disagreeing with the relaxation on an item costs its reduced profit, so one that would cost more than
    `gap`, which a known packing achieves, is not in doubt.
    """
    loss = np.abs(reduced_profits)
    # Rounding errors must not rank items of equal merit: their distance from the break does.
    rounded = np.rint(loss / (1e-9 * gap)) if gap > 0 else loss
    nearest = np.lexsort((np.abs(np.arange(len(loss)) - fitting + 0.5), rounded))
    doubtful = max(_SMALLEST, int((loss <= gap).sum()))
    if size is None:
        size = min(
            doubtful, max(_FOR_SEVERAL, _PER_CONSTRAINT * constraints) if constraints > 1 else _FOR_ONE
        )
    reach = min(doubtful, len(loss))
    if constraints > 1 or reach <= size:
        return np.sort(nearest[:size])
    # The nearest may all weigh much the same, and then only items from further off can fill the last room.
    near = size // 2
    beyond = np.geomspace(1, reach - size + 1, size - near).astype(np.int64) - 1
    return np.sort(nearest[np.r_[:near, np.arange(near, size) + beyond]])
