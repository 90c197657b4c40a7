"""The elementary neighbourhoods, against tours that are measured afresh."""

import itertools
import math

import numpy as np
import pytest

import heurx
from heurx_tsp import AdjacentSwap, OrOpt, OrThreeOpt, Swap, TwoOpt


class Stage:
    """As much of a scene as these neighbourhoods need."""

    def __init__(self, distances):
        self.instance = heurx.compose("tsp", instance={"distances": distances}).instance
        self.solution = self.instance.solution()

    def order(self):
        row = self.instance.encoding.row()
        self.solution.store(row)
        return row

    def edges(self):
        order = self.order().tolist()
        return {self.solution.edge(a, b, 1) for a, b in zip(order, order[1:] + order[:1], strict=True)}


def listing(ask, move):
    out = np.zeros(16, np.int64)
    return set(out[: ask(move, out)].tolist())


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 7])
@pytest.mark.parametrize(
    ("options", "symmetric"),
    [
        (TwoOpt(), True),
        *itertools.product([OrOpt(), OrThreeOpt(candidates=4), Swap(), AdjacentSwap()], [True, False]),
    ],
)
def test_every_move_is_priced_and_described_truly(options, symmetric, size):
    rng = np.random.default_rng(size)
    distances = rng.integers(1, 1000, (size, size)) * (1.0 - np.eye(size))
    with heurx.interpreted():
        stage = Stage(distances + distances.T if symmetric else distances)
        moves, length, made = options.build(stage), stage.instance.cities.tour_length, 0
        for site, index in itertools.product(range(size), range(moves.moves_at(0))):
            move = moves.move_at(site, index)
            if (delta := moves.delta(move)) == math.inf:
                continue
            before, edges = length(stage.order()), stage.edges()
            added, dropped, touched = (
                listing(ask, move) for ask in (moves.added, moves.dropped, moves.touched)
            )
            moves.apply(move)
            assert sorted(stage.order()) == list(range(size))
            assert length(stage.order()) - before == delta
            assert (added - dropped, dropped - added) == (stage.edges() - edges, edges - stage.edges())
            assert {city for edge in added ^ dropped for city in divmod(edge, size)} <= touched
            made += 1
    assert made or size < 4


def test_reversal_is_refused_on_asymmetric_distances_and_a_swap_prices_the_turned_arc():
    distances = np.ones((4, 4)) - np.eye(4)
    distances[0, 1], distances[2, 3], distances[2, 1] = 5, 5, 100
    with pytest.raises(heurx.InputError, match=r"(?s)asymmetric.*choose from.*or-opt"):
        heurx.compose("tsp", "sa", {"distances": distances}, neighbourhood="two-opt")
    with heurx.interpreted():
        assert AdjacentSwap().build(Stage(distances)).delta((1, 2)) == 91


@pytest.mark.parametrize("seed", range(5))
def test_descent_ends_among_huge_and_tiny_weights_and_its_cost_is_recomputed(seed):
    upper = np.triu(np.random.default_rng(seed).choice([1e10 + 0.1, 0.1, 0.2, 0.3], (9, 9)), 1)
    distances, options = upper + upper.T, {"search.strategy": "first"}
    composition = heurx.compose(
        "tsp", "hill-climbing", {"distances": distances}, construction="random", options=options
    )
    with heurx.interpreted():
        result = composition.run(max_evaluations=50_000, seed=seed)
    assert result.stop_reason == "finished"
    assert result.objective == math.fsum(distances[result.solution, np.roll(result.solution, -1)])
