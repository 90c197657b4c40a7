"""The parts, uncompiled, against recomputation from the data."""

import itertools
import math

import numpy as np
import pytest

import heurx
from heurx_knapsack import IN, OUT, Knapsack, PairMoves, WithinCapacity

pytestmark = pytest.mark.filterwarnings("ignore::heurx.PythonSpeedWarning")
SOURCES = ["weakly-correlated:14,ratio=0.4", "chu-beasley:14,constraints=3"]


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


def visit(source, inspect, core=8, **choices):
    """Run `inspect(scene, neighbourhood)` in place of a search, from a random packing."""

    @heurx.component
    class Visit:
        roles = {"neighbourhood": None}  # noqa: RUF012

        def build(self, scene):
            moves = scene.part("neighbourhood")
            return type("Visitor", (), {"search": lambda _: inspect(scene, moves)})()

    composition = heurx.compose(Knapsack(core=core), Visit(), source, **{"construction": "random"} | choices)
    return composition.run(max_iterations=1, seed=4)


def listed(moves):
    return [
        moves.move_at(site, index) for site in range(moves.sites()) for index in range(moves.moves_at(site))
    ]


def on_side(sides, side):
    return set(sides.members[side, : sides.count(side)].tolist())


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("overload", ["forbid", "penalise"])
@pytest.mark.parametrize("name", ["flip", "swap", "exchange", "refill", "shortlist"])
def test_moves_keep_every_total_and_list_true(source, overload, name):
    overloads = []

    def walk(scene, moves):
        packing, items, model = scene.solution, scene.instance.items, scene.instance.model
        added, dropped = np.zeros((2, moves.width()), np.int64)
        for _ in range(150):
            move = moves.random_move(scene.rng)
            if (delta := moves.delta(move)) == math.inf:
                continue
            cost, before = packing.cost, set(np.flatnonzero(packing.values))
            adds, drops = moves.added(move, added), moves.dropped(move, dropped)
            moves.apply(move)
            after, room = (
                set(np.flatnonzero(packing.values)),
                items.capacities - items.weights @ packing.values,
            )
            assert (set(added[:adds]), set(dropped[:drops])) == (after - before, before - after)
            assert (packing.profit, packing.room.tolist()) == (items.profits @ packing.values, room.tolist())
            assert packing.evaluate() == pytest.approx(cost + delta)
            assert (packing.violation > 0) == (room.min() < 0)
            strays = set(np.flatnonzero(packing.values != model.favoured[:-1]))
            assert on_side(packing.everything, IN) == after
            assert on_side(packing.movable, IN) == (set(model.core) | strays) & after
            assert on_side(packing.movable, OUT) == (set(model.core) | strays) - after
            overloads.append(packing.violation > 0)

    visit(source, walk, neighbourhood=name, overload=overload)
    assert overloads
    assert any(overloads) == (overload == "penalise" and name != "refill")


@pytest.mark.parametrize("name", ["swap", "exchange"])
def test_every_exchange_is_listed_once(name):
    def compare(scene, moves):
        packing = scene.solution
        sides = packing.everything if name == "swap" else packing.movable
        pairs = itertools.product(*(on_side(sides, side) | {packing.nothing} for side in (IN, OUT)))
        assert sorted(listed(moves)) == sorted(set(pairs) - {(packing.nothing, packing.nothing)})

    visit("uncorrelated:60", compare, core=2, neighbourhood=name)


def test_with_one_constraint_the_shortlist_holds_the_cheapest_exchange_or_the_best_record():
    records = []

    def compare(scene, moves):
        packing, run = scene.solution, scene.run
        for _ in range(40):
            drops, adds = (on_side(packing.everything, side) | {packing.nothing} for side in (IN, OUT))
            pairs = [pair for pair in itertools.product(drops, adds) if pair[0] != pair[1]]
            gains = {(drop, add): packing.profits[add] - packing.profits[drop] for drop, add in pairs}
            most = max(gain for pair, gain in gains.items() if packing.fits_after(*pair))
            records.append(packing.profit + most > -run.best_objective)
            if records[-1]:
                assert [gains[pair] for pair in listed(moves)] == [most]
            else:
                assert min(map(moves.delta, listed(moves))) == pytest.approx(min(map(moves.delta, pairs)))
            move = moves.random_move(run.rng)
            if (delta := moves.delta(move)) < math.inf:
                run.apply(moves, move, delta)

    visit("uncorrelated:16", compare, core=16, neighbourhood="shortlist", options={"shortlist.drops": 3})
    assert set(records) == {True, False}


@pytest.mark.parametrize("source", SOURCES)
def test_repair_leaves_a_packing_that_fits_and_has_no_room_for_more(source):
    instance, rng = Knapsack().load(source), np.random.default_rng(1)
    packing, items = instance.solution(), instance.items
    for share in np.linspace(0, 1, 30):
        row = (rng.random(len(items)) < share).astype(np.int8)
        packing.repair(row, None)
        room = items.capacities - items.weights @ row
        assert room.min() >= 0
        assert (items.weights[:, row == 0] > room[:, None]).any(axis=0).all()


def test_greedy_and_grasp_at_alpha_zero_pack_by_ratio():
    items = Knapsack().load("uncorrelated:200,range=100000").items
    expected, room = [], items.capacities[0]
    for item in np.argsort(-items.profits / items.weights[0]):
        if items.weights[0, item] <= room:
            expected.append(item)
            room -= items.weights[0, item]
    for choices in ({"construction": "greedy"}, {"construction": "grasp", "options": {"grasp.alpha": 0}}):
        result = heurx.compose("knapsack", "hill-climbing", items, **choices).run(max_evaluations=1)
        assert result.solution == sorted(expected)


def test_random_packings_fit_and_differ():
    composition = heurx.compose("knapsack", "hill-climbing", SOURCES[1], construction="random")
    results = [composition.run(max_evaluations=1, seed=seed) for seed in range(10)]
    assert all(result.feasible for result in results)
    assert len({tuple(result.solution) for result in results}) > 5


def test_a_third_party_neighbourhood_needs_only_its_pairs():
    @heurx.compiled
    class Additions(PairMoves):
        def random_move(self, rng):
            return self.packing.nothing, self.packing.everything.draw(OUT, rng, self.packing.nothing)

    @heurx.component
    class Add(WithinCapacity):
        def build(self, scene):
            return Additions(scene.part("overload"))

    composition = heurx.compose("knapsack", "hill-climbing", ([5, 4, 3], [2, 2, 9], 4), neighbourhood=Add())
    assert composition.run(start=[], max_evaluations=50, seed=1, check=True).solution == [0, 1]
