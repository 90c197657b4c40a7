import attrs
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from heurx_tsp.candidates import candidate_lists
from heurx_tsp.reading import load_cities

RNG = np.random.default_rng(1)
POINTS = RNG.random((200, 2))
SHAPES = {
    "uniform": POINTS,
    "far clusters": POINTS + RNG.random((5, 2)).repeat(40, axis=0) * 1e4,
    "equal": np.ones((60, 2)),
    "repeated": POINTS[:6].repeat(30, axis=0),
    "line": np.arange(100)[:, None] * [1.0, 2.0],
    "grid": np.argwhere(np.ones((12, 12))),
    "solid": RNG.random((100, 3)),
    "matrix": RNG.random((30, 30)),
    **{f"{n} cities": {"points": POINTS[:n]} for n in (2, 3, 4, 9)},
}
INSTANCES = {name: load_cities(data) for name, data in SHAPES.items()} | {
    metric: attrs.evolve(load_cities((POINTS - 0.5) * (170, 360)), metric=metric)
    for metric in ("GEO", "GREAT_CIRCLE", "MAN_2D", "MAX_2D", "ATT")
}


@pytest.mark.parametrize("name", INSTANCES)
def test_lists_hold_distinct_others_nearest_first_and_connect_all_cities(name):
    cities = INSTANCES[name]
    n, lists = len(cities), candidate_lists(cities, 8)
    each = np.arange(n)[:, None]
    assert lists.dtype == np.int32 and lists.shape == (n, min(8, n - 1))
    assert all(len({city, *row}) == len(row) + 1 for city, row in enumerate(lists.tolist()))
    lengths = cities.distances(each, lists)
    assert (np.diff(lengths, axis=1) >= -1e-9).all()
    nearest = np.sort(cities.distances(each, each.T), axis=1)[:, 1:5]
    assert lengths[:, :4] == pytest.approx(nearest)
    graph = coo_array((np.ones(lists.size), (each.repeat(lists.shape[1]), lists.ravel())), shape=(n, n))
    assert connected_components(graph)[0] == 1


def test_incoming_lists_rank_by_the_distance_back():
    cities = INSTANCES["matrix"]
    assert (candidate_lists(cities, 3, incoming=True) == cities.matrix.T.argsort(axis=1)[:, 1:4]).all()


def test_one_city_has_no_candidates():
    assert candidate_lists(load_cities([[1, 2]])).shape == (1, 0)
