import math

import numpy as np
import pytest

from heurx.errors import InputError
from heurx_tsp.reading import load_cities

SQUARE = [[0, 0], [0, 0.2], [0.2, 0.2], [0.2, 0]]


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return load_cities(tmp_path / "t.csv")

    return load_text


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("x,y\n0,0\n0,0.2\n0.2,0.2\n0.2,0\n", [1, 2, 3, 4]),
        ("0 0\n0 0.2\n0.2 0.2\n0.2 0\n", [1, 2, 3, 4]),
        ("0,0,0\n1,0,0.2\n2,0.2,0.2\n3,0.2,0\n", [0, 1, 2, 3]),
        ("Rota\n\nCidade; Y ;X\nSé;0;0\nB;0,2;0\nC;0,2;0,2\nD;0;0,2\n", ["Sé", "B", "C", "D"]),
        ("name,x,y\nA,0,0\nA,0,0.2\nB,0.2,0.2\nC,0.2,0\n", [1, 2, 3, 4]),
        ("id,x,y\n9,0,0\n7,0,0.2\n8,0.2,0.2\n5,0.2,0\n", [9, 7, 8, 5]),
    ],
)
def test_tables_of_points_are_not_rounded(load, text, ids):
    cities = load(text)
    assert (cities.points.tolist(), cities.ids.tolist()) == (SQUARE, ids)
    assert cities.tour_length([0, 1, 2, 3]) == pytest.approx(0.8)


def test_latitude_and_longitude_give_great_circles_in_kilometres(load):
    cities = load("lon,lat\n0,0\n0,90\n179,0\n-179,0\n")
    assert cities.distances([0, 2], [1, 3]) == pytest.approx(np.radians([90, 2]) * 6371.0088)


@pytest.mark.parametrize("text", ["0,1,2\n3,0,4\n5,6,0\n", ",A,B,C\nA,,1,2\nB,3,,4\nC,5,6,\n"])
def test_tables_of_distances(load, text):
    assert load(text).matrix.tolist() == [[0, 1, 2], [3, 0, 4], [5, 6, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\n1,0,0\n1,2,2\n", "line 3.*'1' is repeated"),
        ("x,y\n0,0\n1,\n2,2\n", "line 3.*missing"),
        ("lat,lon\n0,0\n120,2\n", "line 3.*120 is not between -90 and 90"),
        ("x,y,lat,lon\n0,0,0,0\n", "both 'x' and 'lat'"),
        ("5,1,1\n3,2,2\n9,4,4\n7,1,2\n", "unclear where its coordinates are"),
        ("x,height\n0,0\n1,1\n", "no column 'y'"),
    ],
)
def test_unclear_tables_are_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_data_in_memory_is_copied_and_numbered_from_zero():
    matrix = np.full((4, 4), 2.0) + np.diag([math.inf] * 4)
    assert load_cities(matrix).tour_length([0, 1, 2, 3]) == 8
    assert matrix[0, 0] == math.inf
    assert load_cities(SQUARE).ids.tolist() == [0, 1, 2, 3]
    assert load_cities({"x": [0, 3], "y": [0, 4]}).tour_length([0, 1]) == 10
    assert load_cities({"points": [[0, 3], [4, 0]]}).tour_length([0, 1]) == 10
    assert load_cities({"distances": [[0, 3], [4, 0]]}).tour_length([0, 1]) == 7


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([[0, 3], [4, 0]], "may be points or distances"),
        ([[0, 1], [2, math.nan], [3, 4]], "row 1, column 1"),
        ([[0, 1], [2]], "not a table of numbers"),
        (np.zeros((0, 2)), "0 cities"),
        (np.zeros((9, 5)), r"shape \(9, 5\)"),
        ("uniform:many", "cannot be 'many'"),
        ("uniform:1000000000", "at most 10,000,000"),
    ],
)
def test_unusable_data_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        load_cities(source)


@pytest.mark.parametrize("kind", ["uniform", "clustered"])
def test_a_seed_fixes_a_generated_instance(kind):
    first, again, other = (load_cities(f"{kind}:300,seed={seed}").points for seed in (3, 3, 4))
    assert first.shape == (300, 2) and (first == again).all() and (first != other).any()
