"""Open tours, fixed ends and missing roads, against brute force."""

import csv
import math
from itertools import pairwise, permutations

import attrs
import numpy as np
import pytest

import heurx
from heurx.errors import InputError
from heurx_tsp import Tsp, load_cities

RNG = np.random.default_rng(16)
POINTS = RNG.random((6, 2)) * 100
ONE_WAY = RNG.integers(1, 99, (6, 6)).astype(float)
SPARSE = np.where(np.add.outer(range(6), range(6)) % 4 == 0, np.inf, np.minimum(ONE_WAY, ONE_WAY.T))
INSTANCES = {
    "points": ({"points": POINTS}, np.hypot(*(POINTS[:, None] - POINTS).T)),
    "one-way": ({"distances": ONE_WAY}, ONE_WAY),
    "missing roads": ({"distances": SPARSE}, SPARSE),
}
ENDS = [
    {},
    {"first": 3},
    {"open": True},
    {"open": True, "first": 3},
    {"last": 0},
    {"first": 4, "last": 2},
    {"first": 4, "last": 2, "open": False},
]
SEARCHES = ("ils", "ga", "grasp", "tabu", "sa", "lns", "auto")
STOPS = {
    "id": [7, 8, 9, 10],
    "name": ["Depot", "=Mill", "Quay", "Évora"],
    "x": [0, 30, 30, 0],
    "y": [0, 0, 40, 40],
}


def length(order, matrix, ends):
    """Infinite for a tour with other ends."""
    if order[0] != ends.get("first", order[0]) or order[-1] != ends.get("last", order[-1]):
        return math.inf
    route = order if ends.get("open", "last" in ends) else [*order, order[0]]
    return sum(matrix[a, b] for a, b in pairwise(route) if a != b)


def solved(source, search="ils", seed=1, budget=None, **ends):
    with heurx.interpreted():
        return heurx.compose(Tsp(**ends), search, source).run(**budget or {"max_evaluations": 300}, seed=seed)


@pytest.mark.parametrize("ends", ENDS, ids=str)
@pytest.mark.parametrize("name", INSTANCES)
def test_every_search_matches_brute_force(name, ends):
    source, matrix = INSTANCES[name]
    optimum = min(length(order, matrix, ends) for order in permutations(range(6)))
    for search in SEARCHES:
        found = solved(source, search, budget={"max_evaluations": 20_000, "target": optimum + 1e-6}, **ends)
        assert sorted(found.solution) == list(range(6)) and found.feasible, search
        assert found.objective == pytest.approx(optimum) == length(found.solution, matrix, ends), search


@pytest.mark.parametrize("search", [*SEARCHES, "hill-climbing"])
def test_a_short_run_has_the_right_ends_and_length(search):
    source, matrix = INSTANCES["one-way"]
    found = solved(source, search, budget={"max_evaluations": 20}, first=4, last=2)
    assert found.objective == length(found.solution, matrix, {"first": 4, "last": 2})


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize("ends", [{"open": True}, {"open": True, "first": 0}, {"last": 0}], ids=str)
def test_the_smallest_open_tours(n, ends):
    optimum = min(length(order, INSTANCES["points"][1], ends) for order in permutations(range(n)))
    assert solved({"points": POINTS[:n]}, **ends).objective == pytest.approx(optimum)


@pytest.mark.parametrize("ends", [{"open": True}, {"open": True, "first": 7}], ids=str)
def test_the_ends_move_where_candidate_lists_are_short(ends):
    line = np.random.default_rng(2).permutation(30)
    source, shortest = np.column_stack([line, line * 0]), 29 + min(line[7], 29 - line[7]) * ("first" in ends)
    assert (
        solved(source, budget={"max_evaluations": 20_000, "target": shortest}, **ends).objective == shortest
    )


def test_the_bound_of_an_open_tour_is_near_and_below():
    found = solved(INSTANCES["points"][0], open=True, first=3, bound=True)
    assert 0 <= found.reference.gap < 5


def test_the_files_own_fixed_edges_hold_too():
    cities = attrs.evolve(load_cities(POINTS), fixed_edges=np.array([[0, 3], [3, 5]], np.int32))
    assert solved(cities, open=True, first=5).solution[:3] == [5, 3, 0]
    with pytest.raises(InputError, match="city 3 has too many fixed edges"):
        solved(cities, open=True, first=3)


def test_many_points_are_renumbered_and_get_no_matrix():
    points = np.random.default_rng(1).random((1500, 2))
    instance = Tsp(first=17, last=1200).load({"latitude_longitude": points})
    order = [17, *range(17), *range(18, 1200), *range(1201, 1500), 1200]
    assert instance.export(instance.parse(order)) == order
    assert instance.cities.matrix is None and not hasattr(instance.metric, "matrix")


def test_without_a_tour_on_the_roads_the_result_is_infeasible():
    star = [("Hub", "A", 1), ("Hub", "B", 2), ("Hub", "C", 3), ("A", "B", 4)]
    closed, path = solved(star), solved(star, open=True)
    assert (closed.feasible, closed.metrics["missing_roads"]) == (False, 1)
    assert (path.feasible, path.objective) == (True, 8)


def test_ends_are_named_by_id_or_name_and_shown():
    found = solved(STOPS, first="depot", last=8)
    instance = found.composition["instance"]
    assert (found.solution, found.objective) == ([7, 10, 9, 8], 110)
    assert (instance["size"], instance["details"]["tour"]) == (4, "open from 7 to 8")


def test_only_ends_that_change_lengths_change_the_checksum():
    closed, turned, *others = (Tsp(**ends).load(POINTS).checksum() for ends in ENDS)
    assert closed == turned and len({closed, *others}) == 1 + len(others)


@pytest.mark.parametrize(
    ("ends", "message"),
    [({"first": "Depo"}, "did you mean 'Depot'"), ({"first": 7, "last": 7, "open": True}, "start and end")],
)
def test_impossible_ends_are_refused(ends, message):
    with pytest.raises(InputError, match=message):
        Tsp(**ends).load(STOPS)


def test_a_start_with_other_ends_is_refused():
    with pytest.raises(InputError, match="does not start at 7"):
        solved(STOPS, budget={"start": [8, 7, 9, 10], "max_iterations": 0}, first=7, open=True)


@pytest.mark.parametrize(
    ("ends", "legs"), [({"open": True}, [0, 30, 50, 30]), ({}, [0, 30, 50, 30, 50])], ids=["open", "closed"]
)
def test_a_table_of_stops_has_the_legs_and_reads_back(tmp_path, ends, legs):
    instance = Tsp(first="=Mill", **ends).load({name: STOPS[name] for name in ("name", "x", "y")})
    order = ["=Mill", "Depot", "Quay", "Évora"]
    for name in "tour.csv", "tour.tsv", "tour.tour":
        instance.write_solution(instance.parse(order), tmp_path / name)
        assert instance.export(instance.read_solution(tmp_path / name)) == order
    rows = list(csv.DictReader((tmp_path / "tour.csv").read_text("utf-8").splitlines()))
    assert [float(row["leg"]) for row in rows] == legs
    assert (rows[0]["stop"], float(rows[-1]["total"])) == ("'=Mill", sum(legs))
