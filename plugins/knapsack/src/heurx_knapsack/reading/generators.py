"""Seeded random instances of the usual classes (Pisinger 2005; Chu and Beasley 1998)."""

from collections.abc import Callable

import numpy as np

from heurx import Array, component, option

from ..items import Items, check_size, narrowed

Rule = Callable[[Array, int, np.random.Generator], Array]

# The profits of items with these mean weights, given the range of weights.
_PROFITS: dict[str, Rule] = {
    "uncorrelated": lambda w, top, rng: rng.integers(1, top + 1, len(w)),
    "weakly-correlated": lambda w, top, rng: rng.integers(np.maximum(1, w - top // 10), w + top // 10 + 1),
    "strongly-correlated": lambda w, top, rng: w + top // 10,
    "inverse-strongly-correlated": lambda w, top, rng: w - top // 10,
    "almost-strongly-correlated": lambda w, top, rng: w + top // 10 + _around_zero(top // 500, len(w), rng),
    "subset-sum": lambda w, top, rng: w,
    "similar-weights": lambda w, top, rng: rng.integers(1, top + 1, len(w)),
    "multiple-strongly-correlated": lambda w, top, rng: w + np.where(w % 6 == 0, 3, 2) * top // 10,
    "profit-ceiling": lambda w, top, rng: (w + 2) // 3 * 3,
    "circle": lambda w, top, rng: (2 / 3 * np.sqrt(4.0 * top**2 - (w - 2.0 * top) ** 2)).astype(np.int64),
    "chu-beasley": lambda w, top, rng: w + rng.integers(0, top // 2 + 1, len(w)),
}


@component
class Generator:
    """Written as an instance: `strongly-correlated:1000,ratio=0.1,seed=3`."""

    kind: str
    items: int = option(100, "The number of items.", minimum=1)
    constraints: int = option(1, "The number of constraints.", minimum=1)
    ratio: float = option(0.5, "Each capacity, as a share of the total weight.", minimum=0, maximum=1)
    range: int = option(1000, "The largest weight.", minimum=1, maximum=10**12)
    seed: int = option(0, "The seed of the instance, apart from that of the run.", minimum=0)

    def generate(self) -> Items:
        name = f"{self.kind}:{self.items},constraints={self.constraints},ratio={self.ratio},"
        name += f"range={self.range},seed={self.seed}"
        check_size(self.items, self.constraints, name)
        rng = np.random.default_rng(self.seed)
        weights = self._weights(rng.integers(1, self.range + 1, (self.constraints, self.items)))
        profits = _PROFITS[self.kind](weights.sum(axis=0) // self.constraints, self.range, rng)
        capacities = narrowed(np.floor(self.ratio * weights.sum(axis=1, dtype=np.float64)))
        return Items(name=name, profits=profits, weights=weights, capacities=capacities)

    def _weights(self, uniform: Array) -> Array:
        if self.kind == "similar-weights":
            uniform = 100 * self.range + uniform // 10
        return uniform + self.range // 10 if self.kind == "inverse-strongly-correlated" else uniform


def _around_zero(reach: int, count: int, rng: np.random.Generator) -> Array:
    return rng.integers(-reach, reach + 1, count)


GENERATORS = {kind: Generator(kind=kind) for kind in _PROFITS}
