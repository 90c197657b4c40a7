from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx.protocols.rng import rng_for
from heurx_tabu import Attributes, Solutions
from heurx_tabu.table import table_for
from heurx_tabu.window import window_of

pytestmark = pytest.mark.filterwarnings("ignore::heurx.PythonSpeedWarning")
TEXTBOOK = {"search.extras": False}


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


class Costs(heurx.Instance):
    """Bits whose cost is read from a table, and a log of the solutions that the search visits."""

    def __init__(self, table):
        self.table, self.visited = table, []
        self.encoding = heurx.Bits(len(next(iter(table))))

    def solution(self):
        instance = self

        class Looked(heurx.Solution):
            def evaluate(self):
                return instance.table["".join(map(str, self.values))]

        return Looked(self.encoding.row())

    def defaults(self, search, budget):
        return {"neighbourhood": Flip()}


@heurx.component
class Flip:
    def build(self, scene):
        return _Flips(scene.solution, scene.instance.visited)


class _Flips(heurx.Neighbourhood):
    def __init__(self, solution, visited):
        self.solution, self.visited = solution, visited

    def sites(self):
        return len(self.solution.values)

    def moves_at(self, site):
        return 1

    def move_at(self, site, index):
        return site

    def delta(self, bit):
        self.solution.values[bit] ^= 1
        cost = self.solution.evaluate()
        self.solution.values[bit] ^= 1
        return cost - self.solution.cost

    def has_delta(self, bit):
        """Else the run would try each move out, to check it."""
        return False

    def apply(self, bit):
        self.solution.values[bit] ^= 1
        self.visited.append("".join(map(str, self.solution.values)))

    def added(self, bit, out):
        out[0] = 2 * bit + 1 - self.solution.values[bit]
        return 1

    def dropped(self, bit, out):
        out[0] = 2 * bit + self.solution.values[bit]
        return 1


def visits(table, iterations, memory, **search):
    instance = Costs(table)
    composition = heurx.compose(instance, "tabu", tabu_memory=memory, options={"search": search})
    return instance.visited, composition.run(
        start=[0] * instance.encoding.size, max_iterations=iterations, seed=1
    )


def test_when_all_is_tabu_the_move_that_expires_first_is_taken_and_counted():
    visited, result = visits({"00": 0, "10": 1, "11": 2, "01": 3}, 10, Attributes(tenure=5))
    assert visited == ["10", "11", "01", "00"] * 2 + ["10", "11"]
    assert (result.iterations, result.counts["tabu.forced_moves"]) == (10, 8)


@pytest.mark.parametrize(("aspiration", "fourth"), [(True, "0110"), (False, "1111")])
def test_aspiration_allows_a_tabu_move_to_a_new_best(aspiration, fourth):
    table = {f"{bits:04b}": 9 for bits in range(16)} | {"0000": 1, "1000": 2, "1100": 3, "1110": 4, "0110": 0}
    visited, _ = visits(table, 4, Attributes(tenure=5), aspiration=aspiration)
    assert visited == ["1000", "1100", "1110", fourth]


@pytest.mark.parametrize("seed", range(5))
def test_the_walk_equals_a_naive_tabu_list(seed):
    table = {f"{bits:06b}": cost for bits, cost in enumerate(np.random.default_rng(seed).permutation(64))}
    path = ["000000"]
    for _ in range(40):
        near = [f"{int(path[-1], 2) ^ 1 << bit:06b}" for bit in range(6)]
        path.append(min((bits for bits in near if bits not in path[-6:-1]), key=table.get))
    assert visits(table, 40, Solutions(length=5))[0] == path[1:]


def test_without_a_memory_the_search_cycles():
    assert visits({"00": 0, "10": 1, "11": 2, "01": 3}, 4, "none")[0] == ["10", "00", "10", "00"]


def memory(size=100, **options):
    part = SimpleNamespace(width=lambda: 4, attributes=lambda: None)
    instance = SimpleNamespace(encoding=heurx.Bits(size))
    scene = SimpleNamespace(part=lambda *_, **__: part, instance=instance, resolve=lambda *_, **__: None)
    return Attributes(**options).build(scene)


def change(added, dropped):
    made = heurx.Change(np.array(added), np.array(dropped))
    made.adds, made.drops = len(added), len(dropped)
    return made


@pytest.mark.parametrize(
    ("rule", "forbid", "expiries"),
    [
        ("any", "re-adding", [8, 8, 0, 0]),
        ("all", "re-adding", [8, 0, 0, 0]),
        ("any", "dropping", [8, 0, 8, 0]),
        ("any", "both", [8, 8, 8, 0]),
    ],
)
def test_the_activation_rules(rule, forbid, expiries):
    recent = memory(rule=rule, forbid=forbid, tenure=7)
    recent.record(change([1, 2], [3, 4]), 1, rng_for(0))
    tried = [([3, 4], [1, 2]), ([3, 5], [6, 7]), ([5, 6], [1, 7]), ([5, 6], [7, 8])]
    assert [recent.expiry(change(*move)) for move in tried] == expiries
    recent.clear()
    assert recent.expiry(change(*tried[0])) == 0


@pytest.mark.parametrize(("size", "tenures"), [(9, range(3, 10)), (100, range(10, 31))])
def test_the_random_tenure_covers_a_range_that_grows_with_size(size, tenures):
    recent, rng, drawn = memory(size), rng_for(0), set()
    for _ in range(300):
        recent.record(change([1], [2]), 0, rng)
        drawn.add(recent.expiry(change([2], [1])))
    assert drawn == set(tenures)


def test_a_sample_prices_that_many_neighbours():
    table = {f"{bits:06b}": bits for bits in range(64)}
    assert visits(table, 10, "attributes", samples=4)[1].evaluations == 1 + 10 * 4


@pytest.mark.parametrize("attributes", [500, None])
def test_a_table_agrees_with_a_dict(attributes):
    table, expected = table_for(attributes, 2000), {}
    for key, number in np.random.default_rng(0).integers(0, 300, (600, 2)).tolist():
        table.put(key, number + 1)
        expected[key] = number + 1
    assert [table.get(key) for key in range(500)] == [expected.get(key, 0) for key in range(500)]


def test_the_window_holds_the_latest_sites_and_finds_the_lowest_score():
    window, scores = window_of(3, 10), {4: 2.0, 7: -1.0, 9: 5.0}
    for site in (1, 4, 7, 9):
        window.touch(site)
    while (slot := window.most_promising()) >= 0:
        window.set_aside(slot, scores[window.sites[slot]])
    window.take_back()
    assert (sorted(window.sites), window.sites[window.most_promising()]) == ([4, 7, 9], 7)
    window.reopen()
    assert window.most_promising() < 0


@pytest.mark.parametrize(
    "off", ["cache", "window", "frequency_penalty", "return_after", "diversification", "jump_share", "slack"]
)
def test_each_extra_can_be_turned_off_and_changes_the_walk(off):
    def run(**search):
        extras = {"window": 8, "return_after": 4, "frequency_penalty": 0.5, "diversification": 5, "slack": 99}
        options = {"search": extras | {"jump_share": 0.4} | search}
        composition = heurx.compose("tsp", "tabu", "uniform:40", neighbourhood="two-opt", options=options)
        return composition.run(max_iterations=250, seed=1)

    with_it, without = run(), run(**{off: 0})
    assert not without.composition["stages"][0]["search"][0]["options"][off]
    assert without.trace["current"] != with_it.trace["current"] or without.evaluations != with_it.evaluations


def test_first_improvement_ends_a_scan_and_the_next_goes_on_from_there():
    table = {f"{bits:03b}": -bits % 8 or 9 for bits in range(8)} | {"100": 8, "110": 8}
    visited, result = visits(table, 3, "attributes", first_improvement=True)
    assert (visited, result.evaluations) == (["100", "110", "111"], 4)


def test_a_return_goes_back_to_the_best_and_forgets():
    table = {f"{bits:03b}": bits for bits in range(8)}
    visited, result = visits(table, 7, Attributes(tenure=9), return_after=2)
    assert visited == ["001", "011"] * 2 + ["001"]
    assert result.counts["tabu.returns"] == 2


@pytest.mark.parametrize("kicks", [0, 2])
def test_a_walk_with_no_move_keeps_to_its_budget(kicks):
    options = {"search": {"return_after": 1, "diversification": kicks, "samples": 0}}
    result = heurx.minimize(sum, heurx.Integers(3, 1), "tabu", options=options, max_evaluations=50)
    assert result.stop_reason == ("max-evaluations" if kicks else "finished")


def test_a_walk_whose_moves_all_fail_is_kicked():
    choices = {"neighbourhood": "lin-kernighan", "diversifier": "double-bridge"}
    flat = heurx.compose("tsp", "tabu", {"distances": 1 - np.eye(9)}, **choices)
    result = flat.run(max_iterations=10, seed=1)
    assert (result.stop_reason, result.counts["tabu.returns"] > 2) == ("max-iterations", True)
