"""Metrics, both tour structures and their snapshots, against plain lists and recomputed lengths."""

import attrs
import numpy as np
import pytest

import heurx
from heurx_tsp import Tsp, load_cities
from heurx_tsp.distances import METRICS
from heurx_tsp.tours import metrics


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


def order_of(holder, size):
    row = np.zeros(size, np.int32)
    holder.store(row)
    return np.roll(row, -row.argmin()).tolist()


@pytest.mark.parametrize("name", METRICS)
def test_compiled_metrics_agree_with_the_reference(name, monkeypatch):
    monkeypatch.setattr(metrics, "_MOST_TABULATED", 0)
    points = np.random.default_rng(1).integers(-160, 160, (20, 3 if name.endswith("3D") else 2)) / 2
    cities = attrs.evolve(load_cities(points), metric=name)
    metric, each = metrics.metric_of(cities), np.arange(20)
    found = [[metric.distance(a, b) for b in each] for a in each]
    assert found == pytest.approx(cities.distances(each[:, None], each), rel=1e-12)


@pytest.mark.parametrize("structure", ["array", "two-level"])
@pytest.mark.parametrize("size", [1, 2, 3, 5, 17, 120])
def test_reversals_and_snapshots_match_a_list(structure, size):
    rng = np.random.default_rng(size)
    instance = Tsp(structure=structure).load({"points": rng.random((size, 2))})
    tour, model = instance.solution(), list(range(size))
    tour.load(instance.encoding.row())
    snapshot, saved = tour.snapshot(), model
    snapshot.save()
    for _ in range(300):
        start, length = int(rng.integers(size)), 1 + int(rng.integers(size))
        model = model[start:] + model[:start]
        tour.reverse(model[0], model[length - 1])
        model = model[:length][::-1] + model[length:]
        assert tour.beside(model[0], length - 1) == model[length - 1]
        assert tour.beside(model[0], -length) == model[-length]
        assert tour.steps(model[0], model[length - 1], 1) == length - 1
        model = model[model.index(0) :] + model[: model.index(0)]
        if (chance := rng.random()) < 0.1:
            snapshot.save()
            saved = model
        elif chance < 0.2:
            snapshot.restore()
            model = saved
        assert (order_of(tour, size), order_of(snapshot, size)) == (model, saved)
    assert tour.evaluate() == pytest.approx(instance.cities.tour_length(model))


def constructed(source, construction):
    composition = heurx.compose("tsp", "hill-climbing", source, construction=construction)
    return composition.run(max_iterations=0, seed=1)


def test_nearest_neighbour_always_goes_to_the_nearest():
    cities = load_cities(np.random.default_rng(2).random((90, 2)))
    order = constructed(cities, "nearest-neighbour").solution
    starts = [order[start:] + order[:start] for start in range(90)]
    assert any(all(cities.distances(t[i], t[i + 1 :]).argmin() == 0 for i in range(89)) for t in starts)


def test_greedy_edge_takes_the_shortest_edges_that_fit():
    # In order: 1-2, 0-1, 3-4, then 2-3 since 0-2 would close a cycle.
    assert constructed([[0, 0], [2, 0], [3, 0], [3, 5], [0, 9]], "greedy-edge").objective == 2 + 1 + 5 + 5 + 9


def test_the_curve_visits_a_grid_by_unit_steps():
    assert constructed(np.argwhere(np.ones((8, 8))), "space-filling-curve").objective == 63 + 7


@pytest.mark.parametrize("construction", ["greedy-edge", "nearest-neighbour", "space-filling-curve"])
def test_constructions_hold_fixed_edges(construction):
    fixed = np.array([[0, 9], [9, 4], [20, 3]], np.int32)
    cities = attrs.evolve(load_cities("uniform:30"), fixed_edges=fixed)
    assert not len(cities.missing_fixed_edges(np.array(constructed(cities, construction).solution) - 1))


def test_renumbering_is_invisible_to_users(tmp_path):
    given = attrs.evolve(load_cities("uniform:600"), ids=np.arange(600), fixed_edges=np.array([[0, 1]]))
    instance = Tsp().load(given)
    row = instance.parse(range(600))
    assert row.tolist() != list(range(600)) == instance.export(row)
    assert instance.assess(row, None) == heurx.Assessment(given.tour_length(range(600)), True)
    instance.write_solution(row, tmp_path / "t.tour")
    assert "TOUR_SECTION\n1\n2\n3\n" in (tmp_path / "t.tour").read_text()
    assert (instance.read_solution(tmp_path / "t.tour") == row).all()
