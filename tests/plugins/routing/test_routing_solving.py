"""Routes against brute force and a plain simulation, and the files that they are saved in."""

import csv
import itertools
import math

import numpy as np
import pytest
from matplotlib.figure import Figure

import heurx
import heurx_routing
from heurx_routing import distances, picture


@pytest.fixture(autouse=True)
def _interpreted():
    with heurx.interpreted():
        yield


def random_case(seed):
    """Two depots, a vehicle of its own at each, and four stops."""
    rng = np.random.default_rng(seed)
    opens = np.append([0, 5], rng.integers(0, 60, 4))
    stops = {
        "id": [10, 11, 12, 13, 14, 15],
        "x": rng.integers(0, 30, 6),
        "y": rng.integers(0, 30, 6),
        "depot": [1, 1, 0, 0, 0, 0],
        "demand": [0, 0, *rng.integers(1, 6, 4)],
        "pickup": [0, 0, *rng.integers(0, 6, 4)],
        "service": [0, 0, *rng.integers(0, 6, 4)],
        "opens": opens,
        "closes": opens + np.append([200, 200], rng.integers(30, 70, 4)),
        "prize": [0, 0, 0, *rng.integers(5, 60, 3)],
    }
    fleet = {
        "depot": [10, 11],
        "capacity": [7, 12],
        "fixed cost": [5, 15],
        "distance cost": [1, 1.5],
        "max duration": [75, 90],
    }
    return stops, fleet, bool(seed % 2)


def simulated(stops, fleet, is_open, routes):
    """The cost, or infinity if a rule is broken."""
    at = {
        key: dict(zip(stops["id"], np.array(column).tolist(), strict=True)) for key, column in stops.items()
    }
    cost = sum(at["prize"][s] or math.inf for s in stops["id"][2:] if not any(s in route for route in routes))
    for vehicle, route in ((v, route) for v, route in enumerate(routes) if route):
        depot = fleet["depot"][vehicle]
        path = [depot, *route, *[depot] * (not is_open)]
        legs = [
            math.dist((at["x"][a], at["y"][a]), (at["x"][b], at["y"][b])) for a, b in itertools.pairwise(path)
        ]
        loads = itertools.accumulate(
            (at["pickup"][s] - at["demand"][s] for s in route), initial=sum(at["demand"][s] for s in route)
        )
        shortest = math.inf
        for departure in np.arange(at["opens"][depot], 130, 0.25).tolist():
            time, on_time = departure, True
            for stop, leg in zip(path[1:], legs, strict=True):
                time = max(time + leg, at["opens"][stop])
                time, on_time = time + at["service"][stop], on_time and time <= at["closes"][stop]
            if not on_time:
                break
            shortest = time - departure
        if max(loads) > fleet["capacity"][vehicle] or shortest > fleet["max duration"][vehicle]:
            return math.inf
        cost += fleet["fixed cost"][vehicle] + fleet["distance cost"][vehicle] * sum(legs)
    return cost


@pytest.mark.parametrize("seed", range(4))
def test_all_features_together_reach_the_optimum(seed):
    stops, fleet, is_open = random_case(seed)
    plans = {
        (p[:a], p[a:b])
        for p in itertools.permutations(stops["id"][2:])
        for b in range(5)
        for a in range(b + 1)
    }
    result = heurx_routing.read(stops, fleet, open=is_open).solve(max_iterations=80, seed=1)
    assert result.feasible
    assert result.objective == pytest.approx(simulated(stops, fleet, is_open, result.solution))
    assert result.objective == pytest.approx(min(simulated(stops, fleet, is_open, plan) for plan in plans))


def test_a_rule_is_added_in_two_lines():
    model = heurx_routing.read("deliveries:6")
    assert len(model.solve(max_iterations=20, seed=1).solution) == 1
    model.require("short", model.stops.sizes <= 3)
    model.require("apart", model.vehicle_of(1) != model.vehicle_of(2))
    routes = model.solve(max_iterations=20, seed=1).solution
    assert max(map(len, routes)) == 3
    assert not any({1, 2} <= set(route) for route in routes)


def test_lateness_can_be_priced():
    stops = {"x": [0, 10, 20], "y": [0, 0, 0], "closes": [100, 4, 100]}
    assert heurx_routing.read(stops).solve(max_iterations=10).metrics["violations"] == {"windows": 6}
    priced = heurx_routing.read(stops, lateness_cost=2).solve(max_iterations=10)
    assert priced.metrics["objectives"] == {"distance": 40, "lateness": 12}


def test_a_missing_road_is_never_taken():
    roads = {"from": list("DABA"), "to": list("ABDD"), "distance": [1, 1, 50, 1]}
    result = heurx_routing.read(roads, depots="D", directed=True).solve(max_iterations=10)
    assert (result.solution, result.objective, result.feasible) == ([["A", "B"]], 52, True)


def test_distances_without_a_matrix_are_the_same(monkeypatch):
    with_matrix = heurx_routing.read("deliveries:7,windows=true").solve(max_iterations=15, seed=1)
    monkeypatch.setattr(distances, "MOST_IN_A_MATRIX", 0)
    without = heurx_routing.read("deliveries:7,windows=true").solve(max_iterations=15, seed=1)
    assert (sorted(without.solution), without.objective) == (
        sorted(with_matrix.solution),
        with_matrix.objective,
    )


@pytest.mark.parametrize("suffix", [".sol", ".csv", ".tsv", ".json"])
def test_saved_routes_are_read_back(tmp_path, suffix):
    stops, fleet, _ = random_case(0)
    model, path = heurx_routing.read(stops, fleet), tmp_path / f"routes{suffix}"
    model.write_solution(model.parse([[], [14, 12]]), path)
    assert model.export(model.read_solution(path)) == [[], [14, 12]]
    assert suffix != ".sol" or path.read_text().startswith("Route #1:\nRoute #2: 4 2\nCost ")


def test_the_table_has_each_visits_load_and_times(tmp_path):
    stops = {"name": ["Depot", "=Mill", "Quay"], "x": [0, 3, 6], "y": [0, 4, 8], "demand": [0, 4, 5]}
    stops |= {"service": [0, 10, 5], "opens": ["8:00", "8:30", "8:00"], "closes": ["12:00"] * 3}
    model = heurx_routing.read(stops, capacity=9, speed=30)
    model.write_solution(model.parse([["=Mill", "Quay"]]), tmp_path / "plan.csv")
    rows = list(csv.DictReader((tmp_path / "plan.csv").read_text().splitlines()))
    assert [
        [row[key] for key in ("stop", "distance", "load", "arrival", "start", "departure")] for row in rows
    ] == [
        ["Depot", "0", "9", "08:00:00", "08:00:00", "08:00:00"],
        ["'=Mill", "5", "5", "08:10:00", "08:30:00", "08:40:00"],
        ["Quay", "10", "0", "08:50:00", "08:50:00", "08:55:00"],
        ["Depot", "20", "0", "09:15:00", "09:15:00", "09:15:00"],
    ]
    assert model.export(model.read_solution(tmp_path / "plan.csv")) == [["=Mill", "Quay"]]


def test_the_picture_has_every_route():
    model, axes = heurx_routing.read("deliveries:6", capacity=25), Figure().subplots()
    result = model.solve(max_iterations=3)
    picture.draw(axes, result, model)
    drawn = [line.get_xydata().tolist() for line in axes.lines]
    assert all(model.data.distances.points[[0, *route, 0]].tolist() in drawn for route in result.solution)
