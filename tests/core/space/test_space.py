import itertools
import json
import math
import pickle

import numpy as np
import pytest

import heurx
from heurx import Choice, InputError, Integer, Integers, Real, Reals, Space

SEARCHES = ["sa", "tabu", "ils", "ga", "grasp", "hill-climbing"]
SPACE = Space(
    rate=Real(1e-6, 1, log=True),
    servers=Integer(1, 16),
    policy=Choice("fifo", "shortest", "random"),
    order=heurx.Permutation(4),
    offset=Real(-2, None),
)


def cost(x):
    misplaced = 0
    for place in range(4):
        misplaced += x.order[place] != 3 - place
    reals = (math.log10(x.rate) + 4) ** 2 + (x.offset - 1) ** 2
    return reals + abs(x.servers - 11) + (x.policy != "shortest") + misplaced


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_finds_each_member(search):
    seen = []

    def watched(x):
        seen.append(x)
        return cost(x)

    with heurx.interpreted():
        result = heurx.minimize(watched, SPACE, search, max_evaluations=1200, seed=1)
    found = result.solution
    assert (found["servers"], found["policy"], found["order"]) == (11, "shortest", [3, 2, 1, 0])
    assert result.objective < 0.2
    for x in seen:
        assert (type(x.rate), type(x.servers), x.order.dtype) == (float, int, np.int64)
        assert 1e-6 <= x.rate <= 1 and 1 <= x.servers <= 16 and x.offset >= -2
        assert sorted(x.order) == [0, 1, 2, 3]


def test_a_compiled_function_gets_the_same_tuple():
    result = heurx.minimize(heurx.helper(cost), SPACE, "hill-climbing", max_evaluations=200_000, seed=1)
    assert result.objective == cost(SPACE.argument(SPACE.parse(result.solution))) < 1e-9


@pytest.mark.parametrize("crossover", ["members", "one-point", "two-point", "uniform"])
def test_crossovers_keep_members_valid(crossover):
    space = Space(a=heurx.Permutation(5), b=Real(1e-3, 10, log=True), c=heurx.Lists(4, 2), d=heurx.Bits(2))

    def valid(x):
        assert sorted(x.a) == [0, 1, 2, 3, 4] and 1e-3 <= x.b <= 10
        assert len(x.c) == 2 and sorted(itertools.chain(*x.c)) == [0, 1, 2, 3]
        return x.a[0] + x.b + len(x.c[0]) + x.d.sum()

    with heurx.interpreted():
        heurx.minimize(valid, space, "ga", crossover=crossover, max_evaluations=150, seed=1)


def test_a_log_scale_draws_each_decade_alike():
    rates = []
    with heurx.interpreted():
        options = {"search.population": 300}
        space = Space(rate=Real(1e-6, 1, log=True))
        heurx.minimize(lambda x: rates.append(x.rate) or 0, space, "ga", options=options, max_evaluations=300)
    assert np.histogram(np.log10(rates), range(-6, 1))[0].min() > 20


def test_a_solution_is_plain_data_that_reads_back():
    options = (None, (1, 2), math.sin, lambda: 1, lambda: 2, True, 1, 1.0, math.inf)
    space = Space(choice=Choice(*options), inner=Space(n=Integer(None, -3), v=Reals(2, 0, 1)))
    for index, option in enumerate(options):
        row = np.array([index, -7, 0.25, 1.0])
        assert space.argument(row).choice is option
        assert (
            space.parse(json.loads(json.dumps(space.export(row), allow_nan=False))).tolist() == row.tolist()
        )
        assert space.parse(space.argument(row)).tolist() == row.tolist()
    assert pickle.loads(pickle.dumps(SPACE.argument(SPACE.row()))).policy == "fifo"


@pytest.mark.parametrize("search", SEARCHES)
def test_ordered_integers_find_amounts_in_wide_ranges(search):
    wanted = np.array([-731, 4, 250])
    encoding = Integers(3, low=[-1000, 4, 0], high=[1000, 4, None])
    with heurx.interpreted():
        result = heurx.minimize(
            lambda x: abs(x - wanted).sum(), encoding, search, max_evaluations=1500, seed=1
        )
    assert result.objective <= (0 if search not in ("ga", "grasp") else 30)


def test_bounds_may_be_none_or_given_in_order():
    assert Reals(2, None, [1, None]).high.tolist() == [1, math.inf]
    assert Reals(2, None, 0).low.tolist() == [-math.inf] * 2
    assert repr(Integers(3, -5, 5)) == repr(Integers(3, low=-5, high=5))
    assert pickle.loads(pickle.dumps(Integers(3, 4))) == Integers(3, 4)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Space(), "no members"),
        (lambda: Space(a=(0, 1)), "member a cannot be"),
        (lambda: Space(**{"a b": Real(0, 1)}), "cannot be called"),
        (lambda: Real(0, 1, log=True), "above zero"),
        (lambda: Real(1, 0), "low first"),
        (lambda: Real("a", 1), "no number"),
        (lambda: Integer(0.5, 3), "whole numbers"),
        (lambda: Choice(["a", "b"]), r"Choice\(\*items\)"),
        (lambda: Choice("a", "a"), "twice"),
        (lambda: Integers(3, 4, low=0), "not both"),
        (lambda: Integers(3, low=0.5, high=4), "whole numbers"),
        (lambda: SPACE.parse({"rate": 0.1}), "no servers"),
        (lambda: SPACE.parse({"rates": 0.1}), "rate"),
        (lambda: SPACE.parse(SPACE.export(SPACE.row()) | {"policy": "lifo"}), "policy: 'lifo' is not among"),
        (lambda: SPACE.parse(SPACE.export(SPACE.row()) | {"servers": 17}), "between 1 and 16"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_the_operators_of_a_space_keep_their_contracts():
    heurx.check(heurx.CostFunction(cost, SPACE), compile=False)
