"""Which sequences of exchanges leave one path, and the flips that make each.

A chain works on a path with one free end. An exchange joins the free end to a city and cuts one of that
city's edges, whose other end becomes the free end. Exchange i labels those two cities 2i + 1 and 2i + 2;
label 0 is the first free end. Whether the pieces form one path again depends only on the order of the cuts
and on the side of each, which `extended` packs into the bits of a pattern.
"""

from functools import cache
from itertools import permutations, product

import numpy as np

from heurx import Array, helper

MOST_EXCHANGES = 4
MOST_FLIPS = 2 * MOST_EXCHANGES
_Ends = tuple[int, ...]
_Flips = list[int]


@helper
def extended(pattern: int, beyond: bool, cuts: Array, level: int) -> int:
    """The pattern after the exchange at `cuts[level]`; `beyond` if it cuts past the city that it joins."""
    pattern = 2 * pattern + beyond
    for earlier in range(level):
        pattern = 2 * pattern + (cuts[level] > cuts[earlier])
    return pattern


@cache
def flip_table(exchanges: int) -> tuple[Array, Array]:
    """For each pattern, how many flips make it (0 if none can) and the label of the city where each stops.

    A flip reverses the path from its free end. The empty pattern is 1.
    """
    size = 2 << (exchanges * (exchanges + 1) // 2)
    counts, labels = np.zeros(size, np.int8), np.zeros((size, MOST_FLIPS), np.int8)
    for count in range(1, exchanges + 1):
        shortest = _fewest_flips(count)
        for cuts, sides in product(permutations(range(count)), product((False, True), repeat=count)):
            pattern, ends = 1, [0] * (2 * count + 1)
            for level, (cut, beyond) in enumerate(zip(cuts, sides, strict=True)):
                pattern = extended.py_func(pattern, beyond, cuts, level)  # type: ignore[attr-defined]
                ends[2 * cut + 2 - beyond], ends[2 * cut + 1 + beyond] = 2 * level + 1, 2 * level + 2
            if flips := shortest.get(_rejoined(ends)):
                counts[pattern] = len(flips)
                labels[pattern, : len(flips)] = [ends[last] for last in flips]
    return counts, labels


def _rejoined(labels: list[int]) -> _Ends:
    """The ends of the pieces as they are met from the new free end; too few of them if there is a cycle."""
    fixed = len(labels) - 1
    met = [labels.index(fixed)]
    while met[-1] != fixed:
        far_end = met[-1] ^ 1
        met += [far_end, labels.index(labels[far_end] ^ 1)]
    return tuple(met)


def _fewest_flips(pieces: int) -> dict[_Ends, _Flips]:
    """Every arrangement of the pieces that may move, by breadth-first search."""
    queue = [tuple(range(2 * pieces + 1))]
    found: dict[_Ends, _Flips] = {queue[0]: []}
    for ends in queue:
        for length in range(2, len(ends), 2):
            if (flipped := ends[:length][::-1] + ends[length:]) not in found:
                found[flipped] = [*found[ends], ends[length - 1]]
                queue.append(flipped)
    return found
