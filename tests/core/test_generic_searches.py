"""Every default search is sound on a bare cost function, whatever its origin and scale."""

import numpy as np
import pytest

import heurx

SEARCHES = ["hill-climbing", "sa", "tabu", "ils", "grasp", "ga"]
PRICES = np.random.default_rng(0).integers(1000, size=(30, 30)).astype(float)


@heurx.compiled
class Distance(heurx.Solution):
    target: heurx.Array

    def evaluate(self):
        total = 0.0
        for index in range(len(self.values)):
            total += abs(self.values[index] - self.target[index])
        return total


class FromTarget(heurx.Instance):
    def __init__(self, encoding, target):
        self.encoding, self.target = encoding, target

    def solution(self):
        return Distance(self.encoding.row(), self.target)


def ends(search, encoding, target, budget, seeds):
    composition = heurx.compose(FromTarget(encoding, target), search)
    return [composition.run(max_evaluations=budget, target=0, seed=seed).objective for seed in range(seeds)]


@pytest.mark.parametrize("search", SEARCHES)
def test_the_sum_of_bits_is_maximised(search):
    with heurx.interpreted():
        assert ends(search, heurx.Bits(40), np.ones(40), 8000, 2) == [0, 0]


def test_tabu_search_sorts_a_permutation():
    assert ends("tabu", heurx.Permutation(50), np.arange(50.0), 200_000, 10) == [0] * 10


@pytest.mark.parametrize("search", SEARCHES[1:])
def test_no_search_is_far_behind_hill_climbing_on_many_labels(search):
    problem = heurx.Integers(5, 1000), PRICES[0, :5], 3000, 1
    with heurx.interpreted():
        # A value that is drawn 600 times ends about 1 from its target.
        assert ends(search, *problem)[0] < 10 * 5


COSTS = {
    "bits": (heurx.Bits(30), lambda x: PRICES[0] @ (np.array(x) ^ np.roll(x, 3)) + PRICES[1] @ x),
    "integers": (heurx.Integers(30, 5), lambda x: PRICES[x, np.roll(x, 1) + np.arange(30) % 9].sum()),
    "permutation": (heurx.Permutation(30), lambda x: PRICES[x, np.roll(x, 1)].sum()),
}


@pytest.mark.parametrize("encoding", COSTS)
@pytest.mark.parametrize("search", SEARCHES)
def test_shifting_or_scaling_a_cost_leaves_the_walk_as_it_is(search, encoding):
    space, cost = COSTS[encoding]

    def walk(scale, shift):
        with heurx.interpreted():
            found = heurx.minimize(
                lambda x: scale * cost(x) + shift, space, search, max_evaluations=500, seed=1
            )
        return found.solution, found.iterations

    assert walk(1, 0) == walk(1, -(10**9)) == walk(2**-20, 0)


def test_tabus_returns_and_frequencies_ignore_a_shift():
    def walk(shift):
        options = {"return_after": 5, "frequency_penalty": 0.5, "slack": 2, "samples": 10}
        space, cost = COSTS["permutation"]
        with heurx.interpreted():
            return heurx.minimize(
                lambda x: cost(x) + shift,
                space,
                "tabu",
                options={"search": options},
                max_evaluations=1500,
                seed=1,
            )

    assert walk(0).counts["tabu.returns"] > 5
    assert walk(0).solution == walk(10**9).solution
