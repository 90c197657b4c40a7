from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from heurx_knapsack import Knapsack
from heurx_knapsack.model.exact import whole_weights
from heurx_knapsack.reading.generators import GENERATORS


@pytest.mark.parametrize(
    "source",
    [
        *(f"{kind}:200,ratio=0.2" for kind in GENERATORS),
        "chu-beasley:200,constraints=12",
        "uncorrelated:5000,constraints=3,ratio=0.9",
        "chu-beasley:20000,constraints=20,ratio=0.25",
    ],
)
def test_the_bound_is_that_of_linear_programming(source):
    instance = Knapsack().load(source)
    items = instance.items
    solved = linprog(-items.profits, items.weights, items.capacities, bounds=(0, 1))
    assert instance.model.relaxation.bound == pytest.approx(-solved.fun, rel=1e-9)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.floats(0, 1e12), min_size=1, max_size=6), st.integers(0, 6))
def test_what_fits_in_whole_units_truly_fits(weights, count):
    capacity = sum(weights[:count])
    whole, limit = whole_weights(np.array(weights), capacity)
    assert (whole == np.floor(whole)).all()
    assert whole.sum() < 2**53
    if whole[:count].sum() <= limit:
        assert sum(Fraction(repr(weight)) for weight in weights[:count]) <= Fraction(repr(capacity))


def test_generators_follow_their_definitions():
    def generated(kind):
        items = Knapsack().load(f"{kind}:500,range=2000,ratio=0.07,seed=3").items
        assert items.capacities[0] == int(0.07 * items.weights.sum())
        return items.profits, items.weights[0]

    def excess(kind):
        return set(np.subtract(*generated(kind)))

    assert excess("strongly-correlated") == {200}
    assert excess("inverse-strongly-correlated") == {-200}
    assert excess("almost-strongly-correlated") == set(range(196, 205))
    assert excess("multiple-strongly-correlated") == {400, 600}
    assert excess("subset-sum") == {0}
    assert excess("profit-ceiling") == {0, 1, 2}
    assert 150 < max(map(abs, excess("weakly-correlated"))) <= 200
    assert abs(np.corrcoef(*generated("uncorrelated"))[0, 1]) < 0.15
    assert all(generated(kind)[0].min() >= 1 for kind in GENERATORS)


def test_the_seed_fixes_a_generated_instance():
    first, again, other = (Knapsack().load(f"uncorrelated:50,seed={seed}").checksum() for seed in (1, 1, 2))
    assert first == again != other


def test_the_core_lies_on_both_sides_of_the_break_when_all_items_tie():
    model = Knapsack(core=100).load("subset-sum:5000,ratio=0.3").model
    assert len(set(model.core)) == 100
    assert 40 <= model.favoured[model.core].sum() <= 60
