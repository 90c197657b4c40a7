"""Crossovers that leave each gene in its position. They suit any encoding."""

import numpy as np

from heurx import Array, Crossover, Lists, Permutation, Rng, Scene, Space, compiled, component, option
from heurx_ga.crossovers.cuts import stretch
from heurx_ga.crossovers.members import by_blocks


@component
class OnePoint:
    """The first parent up to a random cut, and the second from there.

    In a permutation, a gene that comes again gives way to a missing one, in the second parent's order.
    """

    def build(self, scene: Scene) -> Crossover:
        return _fitted(self, _OnePoint(), scene)


@component
class TwoPoint:
    """The first parent, with a random stretch of the second. Permutations are mended as in `one-point`."""

    def build(self, scene: Scene) -> Crossover:
        return _fitted(self, _TwoPoint(), scene)


@component
class Uniform:
    """Each gene comes from either parent, independently. Permutations are mended as in `one-point`."""

    bias: float = option(0.5, "The first parent's share.", minimum=0, maximum=1, tune=(0.5, 0.9))

    def build(self, scene: Scene) -> Crossover:
        return _fitted(self, _Uniform(self.bias), scene)


def _fitted(options: object, crossover: Crossover, scene: Scene) -> Crossover:
    encoding = scene.instance.encoding
    if isinstance(encoding, Space):
        return by_blocks(lambda block: options, scene)
    if isinstance(encoding, Permutation | Lists):
        return _Mended(crossover, np.zeros(encoding.size, np.int8))
    return crossover


@compiled
class _OnePoint:
    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        cut = 1 + rng.below(max(0, len(child) - 1))
        for index in range(len(child)):
            child[index] = first[index] if index < cut else second[index]


@compiled
class _TwoPoint:
    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        start, end = stretch(len(child), rng)
        for index in range(len(child)):
            child[index] = second[index] if start <= index < end else first[index]


@compiled
class _Uniform:
    bias: float

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        for index in range(len(child)):
            gene, other = first[index], second[index]
            child[index] = gene if gene == other or rng.unit() < self.bias else other


_MISSING, _PRESENT, _PASSED = 0, 1, 2


@compiled
class _Mended:
    """Turns another crossover's child into a permutation."""

    inner: Crossover
    status: Array

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        self.inner.cross(first, second, child, rng)
        status, donor = self.status, 0
        for gene in range(len(status)):
            status[gene] = _MISSING
        for index in range(len(child)):
            status[child[index]] = _PRESENT
        for index in range(len(child)):
            if status[child[index]] == _PASSED:
                while status[second[donor]] != _MISSING:
                    donor += 1
                child[index] = second[donor]
            status[child[index]] = _PASSED
