"""A line search that prices a batch of step lengths at a time, placed by parabolas."""

import math
from collections.abc import Callable

import numpy as np

from heurx import Array

_ROUNDS = 5
# It ends when another round promises less than this share of what has been gained.
_ENOUGH = 0.1


def search_line(costs_at: Callable[[Array], Array], cost: float, slope: float, batch: int) -> None:
    """`cost` and `slope` are those at the length 0, and 1 is the length that is expected to be best."""
    tried, lengths = {0.0: cost}, np.append(1.0, np.geomspace(3, 0.1, batch - 1))
    for _ in range(_ROUNDS):
        tried |= dict(zip(lengths.tolist(), costs_at(lengths).tolist(), strict=True))
        best = min(tried, key=tried.__getitem__)
        guess, promise = _next_length(tried, slope)
        if promise < _ENOUGH * (cost - tried[best]):
            return
        spread = 4.0 if guess > max(tried) else math.sqrt(best / guess) if best else 0.3
        lengths = guess * spread ** np.linspace(0, 1, batch)


def _next_length(tried: dict[float, float], slope: float) -> tuple[float, float]:
    """The vertex of a parabola, and by how much it should beat the best so far."""
    lengths, costs = zip(*sorted(tried.items()), strict=True)
    at = costs.index(min(costs))
    best, is_last = lengths[at], at == len(lengths) - 1
    if at and not is_last and math.isfinite(costs[at - 1] + costs[at + 1]):
        falling = (costs[at] - costs[at - 1]) / (best - lengths[at - 1])
        rising = (costs[at + 1] - costs[at]) / (lengths[at + 1] - best)
        curvature = (rising - falling) / (lengths[at + 1] - lengths[at - 1])
        slope = falling + curvature * (best - lengths[at - 1])
    else:
        end = lengths[max(at, 1)]
        curvature = ((tried[end] - costs[0]) / end - slope) / end
        slope += 2 * curvature * best if at else 0.0
    if not at:
        shorter = -slope / (2 * curvature) if 0 < curvature < math.inf else 0.1 * lengths[1]
        return min(max(shorter, 0.001 * lengths[1]), 0.5 * lengths[1]), math.inf
    if not curvature > 0:
        return 4 * best, math.inf if is_last else 0.0
    shift = -slope / (2 * curvature)
    return min(max(best + shift, 0.1 * best), 10 * best), curvature * shift * shift
