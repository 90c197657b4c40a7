import itertools
import json

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import heurx
from heurx_knapsack import Knapsack
from heurx_knapsack.plot import draw_packing

SEARCHES = ["hill-climbing", "sa", "tabu", "ga", "grasp", "ils", "auto"]


@pytest.fixture
def uncompiled():
    with heurx.interpreted():
        yield


def solve(source, search="tabu", evaluations=300, start=None, target=None, **choices):
    composition = heurx.compose("knapsack", search, source, **choices)
    return composition.run(max_evaluations=evaluations, seed=1, start=start, target=target)


def brute_force(items):
    packings = np.array(list(itertools.product([0, 1], repeat=len(items))))
    return (packings @ items.profits)[(packings @ items.weights.T <= items.capacities).all(axis=1)].max()


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("source", "profit"),
    [
        (([5, 9], [0, 1], 0), 5),
        (([5, 9], [7, 8], 6), 0),
        (([5, 9, 2], [7, 8, 1], 1e30), 16),
        (([5], [1], 1), 5),
        (([-5, 0, 4], [1, 1, 1], 3), 4),
        (([3, 3, 3], [[0, 0, 0], [2, 2, 2]], [0, 5]), 6),
        (([2**50 + 1, 2**50, 3], [5 * 10**9 + 1, 5 * 10**9, 5 * 10**9], 10**10), 2**50 + 3),
        (([0.1, 0.2, 0.01], [0.1, 0.2, 0.05], 0.3), 0.3),
    ],
    ids=["weightless", "none-fits", "all-fit", "one", "useless", "identical", "large", "decimals"],
)
def test_edge_cases(uncompiled, source, profit, search):
    result = solve(source, search, 100)
    assert (result.objective, type(result.objective), result.feasible) == (profit, type(profit), True)
    assert result.reference.kind == "bound"


@pytest.mark.parametrize("search", SEARCHES[1:])
def test_every_search_matches_brute_force(uncompiled, search):
    for source in ("strongly-correlated:12,ratio=0.3,seed=2", "chu-beasley:11,constraints=3,seed=6"):
        items = Knapsack().load(source).items
        optimum = brute_force(items)
        assert solve(items, search, 5000, target=optimum, construction="random").objective == optimum


def test_compiled_tabu_matches_brute_force():
    for seed, constraints in itertools.product(range(25), (1, 2, 6)):
        rng = np.random.default_rng(seed)
        weights = rng.integers(0, 50, (constraints, 13)) * (rng.random((constraints, 13)) < 0.8)
        capacities = (weights.sum(axis=1) * rng.uniform(0.3, 0.7, constraints)).astype(int)
        items = Knapsack().read((rng.integers(1, 60, 13), weights, capacities))
        assert solve(items, evaluations=100_000).objective == brute_force(items)


def test_tabu_reaches_the_large_scale_optima(data):
    files = sorted((data / "knapsack/pisinger_plain/large_scale").iterdir())
    instances = [Knapsack().load(file) for file in files]
    gaps = [solve(each, evaluations=10**9, target=each.reference.value).reference.gap for each in instances]
    assert gaps == [0] * 21


def test_tabu_comes_near_a_best_known_value(data):
    assert solve(data / "knapsack/orlib/mknapcb5.txt", evaluations=3 * 10**8).reference.gap < 0.06


@pytest.mark.parametrize("evaluations", [200, 500, 2000])
def test_auto_solves_a_handful_of_items_in_a_small_budget(uncompiled, evaluations):
    assert solve(([60, 100, 120, 35, 7], [10, 20, 30, 5, 40], 50), "auto", evaluations).objective == 220


def test_every_screened_exchange_counts(uncompiled):
    items, packed = ([5, 9, 4, 7, 6], [3, 5, 2, 4, 3], 9), [1, 3]
    result = heurx.compose("knapsack", "tabu", items).run(start=packed, max_iterations=0, seed=1)
    # The start, and two items or none dropped with three or none added, but for the empty move.
    assert result.evaluations == 1 + 3 * 4 - 1


def test_tabu_finds_its_way_from_a_random_start():
    source = "chu-beasley:1000,constraints=5"
    assert solve(source, evaluations=10**8, construction="random").reference.gap < 0.05


def test_a_start_that_does_not_fit_gives_an_answer_that_does(uncompiled):
    for search in SEARCHES:
        assert solve("uncorrelated:12", search, 500, start=list(range(12))).feasible


@pytest.mark.parametrize("start", [[0, 0], [12], [-1], [0.5], [True]])
def test_bad_starts_are_refused(start):
    with pytest.raises(heurx.InputError, match="Fix: list each"):
        solve("uncorrelated:12", start=start)


def test_the_layout_is_printed_and_can_be_overridden(uncompiled, tmp_path):
    from heurx.cli.compose import command

    (tmp_path / "two").write_text("2 5\n10 4\n3 6\n")
    arguments = ["--problem", "knapsack", "--instance", str(tmp_path / "two"), "--max-evaluations", "50"]
    assert "plain" in CliRunner().invoke(command, arguments).stdout
    for extra, expected in (([], (10, [0])), (["--set", "problem.layout=weight-first"], (6, [1]))):
        printed = json.loads(CliRunner().invoke(command, [*arguments, "--json", *extra]).stdout)
        assert (printed["objective"], printed["solution"]) == expected


def test_the_course_protocol_runs_on_textbook_parts(uncompiled):
    textbook = {"construction": "random", "neighbourhood": "flip", "crossover": "one-point"}
    result = solve("uncorrelated:20", "ga", 600, options={"search.population": 20}, **textbook)
    assert result.objective > solve("uncorrelated:20", "ga", 1, **textbook).objective


@pytest.mark.parametrize("source", ["uncorrelated:30", "chu-beasley:30,constraints=3", ([1, 2], [1, 1], 5)])
def test_the_picture_shows_the_packed_items(uncompiled, source):
    instance, axes = Knapsack().load(source), Figure().subplots()
    result = solve(instance, evaluations=1)
    draw_packing(axes, result, instance)
    assert axes.collections[1].get_offsets()[:, 1].sum() == result.objective
