from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx_ga import Blend, OnePoint, Order, PartiallyMapped, TwoPoint, Uniform

POSITIONAL = [OnePoint(), TwoPoint(), Uniform()]


class Draws:
    def __init__(self, *draws):
        self.draws = list(draws)

    def below(self, limit):
        return self.draws.pop(0)


def built(crossover, encoding):
    return crossover.build(SimpleNamespace(instance=SimpleNamespace(encoding=encoding)))


def child_of(part, first, second, rng):
    first, second = np.array(first), np.array(second)
    first.flags.writeable = second.flags.writeable = False
    child = np.zeros_like(first)
    part.cross(first, second, child, rng)
    return child.tolist()


@pytest.mark.parametrize("crossover", [*POSITIONAL, Order(), PartiallyMapped()], ids=repr)
@pytest.mark.parametrize("size", [0, 1, 2, 3, 12])
def test_children_of_permutations_are_permutations(crossover, size):
    part, rng, parents = built(crossover, heurx.Permutation(size)), heurx.Rng(1), np.random.default_rng(size)
    for _ in range(100):
        first, second = parents.permutation(size), parents.permutation(size)
        assert sorted(child_of(part, first, second, rng)) == list(range(size))
        assert child_of(part, first, first, rng) == first.tolist()


@pytest.mark.parametrize(("crossover", "children"), list(zip(POSITIONAL, [3, 10, 16], strict=True)))
def test_every_cut_is_drawn(crossover, children):
    part, rng = built(crossover, heurx.Bits(4)), heurx.Rng(1)
    assert len({tuple(child_of(part, [0] * 4, [1] * 4, rng)) for _ in range(500)}) == children


@pytest.mark.parametrize(
    ("crossover", "draws", "expected"),
    [
        (OnePoint(), [3], [1, 2, 3, 4, 9, 6, 5, 7, 8]),
        (Order(), [3, 6], [3, 8, 2, 4, 5, 6, 7, 1, 9]),
        (PartiallyMapped(), [3, 6], [9, 3, 2, 4, 5, 6, 7, 1, 8]),
    ],
)
def test_worked_examples(crossover, draws, expected):
    first, second = np.arange(9), np.array([9, 3, 7, 8, 2, 6, 5, 1, 4]) - 1
    child = child_of(built(crossover, heurx.Permutation(9)), first, second, Draws(*draws))
    assert [gene + 1 for gene in child] == expected


def test_blend_fills_the_widened_range_up_to_the_bounds():
    part, rng = built(Blend(alpha=0.5), heurx.Reals(low=[-9, 0.8], high=[9, 3])), heurx.Rng(1)
    children = np.array([child_of(part, [1.0, 3.0], [3.0, 1.0], rng) for _ in range(2000)])
    assert children.min(axis=0) == pytest.approx([0, 0.8], abs=0.02)
    assert children.max(axis=0) == pytest.approx([4, 3], abs=0.02)
