import csv
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heurx.errors import InputError
from heurx_tsp.reading import format_tour, known_optimum, load_cities, order_of_ids, read_tour
from heurx_tsp.reading.tsplib import parse_tsplib

SQUARE = "1 0 0\n2 0 10\n3 10 10\n4 10 0\n"
MATRIX = np.array([[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])


def coordinates(rows=SQUARE, metric="EUC_2D", n=4, extra=""):
    header = f"NAME: t\nTYPE: TSP\nDIMENSION: {n}\nEDGE_WEIGHT_TYPE: {metric}\n"
    return f"{header}NODE_COORD_SECTION\n{rows}{extra}EOF\n"


def explicit(layout, weights, extra=""):
    header = f"TYPE :  TSP (note)\nDIMENSION:4\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    return f"{header}EDGE_WEIGHT_SECTION\n{weights}\n{extra}"


def parse(text):
    return parse_tsplib("t.tsp", text, "t")


@pytest.mark.parametrize(
    ("metric", "point", "distance"),
    [
        ("EUC_2D", "2.5 0", 3),
        ("CEIL_2D", "1 1", 2),
        ("GEO", "0 0.50", 93),
        ("GEO", "0 -0.50", 93),
        ("ATT", "10 0", 4),
        ("MAN_2D", "1.3 -1.3", 3),
        ("MAX_2D", "1.3 -2.5", 3),
        ("EUC_3D", "2 3 6", 7),
        ("MAN_3D", "2 3 6", 11),
        ("MAX_3D", "2 3 6", 6),
    ],
)
def test_metrics_round_as_tsplib_does(metric, point, distance):
    cities = parse(coordinates(f"1{' 0' * len(point.split())}\n2 {point}\n", metric, 2))
    assert cities.distances([0, 1, 1], [1, 0, 1]).tolist() == [distance, distance, 0]


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "9 1 2 3 1 9 4 5 2 4 9 6 3 5 6 9"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_every_layout_gives_one_matrix_wherever_lines_break(layout, weights):
    for breaks in range(6):
        cities = parse(explicit(layout, weights.replace(" ", "\n", breaks)))
        assert cities.symmetric and (cities.matrix == MATRIX).all()


def test_an_asymmetric_tour_depends_on_its_direction():
    cities = parse(explicit("FULL_MATRIX", "0 5 1 1  1 0 1 1  1 100 0 5  1 1 1 0"))
    assert not cities.symmetric
    assert cities.tour_length([0, 2, 1, 3]) - cities.tour_length([0, 1, 2, 3]) == 91


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (coordinates(metric="EUC_4D"), "line 4: EDGE_WEIGHT_TYPE 'EUC_4D'"),
        (coordinates(n=5), "line 5: NODE_COORD_SECTION has 4 cities but DIMENSION is 5"),
        (coordinates(n="four"), "line 3: DIMENSION is 'four'"),
        (coordinates(n=10**9), "line 3: there are 1,000,000,000 cities"),
        (coordinates(SQUARE.replace("3 10", "2 10")), "line 8: the id 2 is repeated"),
        (coordinates(SQUARE.replace("3 10", "2.5 10")), "line 8: the id 2.5"),
        (coordinates(SQUARE.replace("3 10", "3 NaN")), "line 8: 'NaN'"),
        (coordinates(SQUARE.replace("3 10", "3 1,5")), "line 8: '1,5'"),
        (coordinates(SQUARE.replace("3 10", "3")), "line 8: '3 10' has 2 values"),
        (coordinates(SQUARE.replace("3 10", "x 10")), "line 8: 'X' is neither"),
        (coordinates().replace("TSP", "CVRP"), "line 2: TYPE 'CVRP'"),
        (coordinates(extra="EDGE_DATA_SECTION\n1 2\n"), "line 10: 'EDGE_DATA_SECTION'"),
        (coordinates(extra="DIMENSION: 4\n"), "line 10: DIMENSION is already on line 3"),
        (coordinates(extra="FIXED_EDGES_SECTION\n1 7\n-1\n"), "line 11: there is no city 7"),
        (coordinates(extra="FIXED_EDGES_SECTION\n1 2\n1 3\n1 4\n-1\n"), "city 1 has too many"),
        (coordinates(extra="FIXED_EDGES_SECTION\n1 2\n2 3\n3 1\n-1\n"), "close a cycle"),
        (explicit("UPPER_ROW", "1 2 3 4 5"), "line 5: there are 5 weights"),
        (explicit("UPPER_ROW", "1 2 3\nnan 5 6"), "line 7: 'nan'"),
        ("DIMENSION: 4\n", "there is no EDGE_WEIGHT_TYPE"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"(?s)^t.tsp.*{message}.*Fix: "):
        parse(text)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_damaged_files_load_or_give_a_clear_error(data):
    fixed = "FIXED_EDGES_SECTION\n1 2\n-1\n"
    text = data.draw(st.sampled_from([coordinates(extra=fixed), explicit("UPPER_ROW", "1 2 3 4 5 6", fixed)]))
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text("0123456789 \n:.-eE_\x00é", max_size=4))
    try:
        cities = parse(text[:start] + patch + text[start + data.draw(st.integers(0, 6)) :])
    except InputError as error:
        assert str(error).startswith("t.tsp")
    else:
        assert np.isfinite(cities.tour_length(np.arange(len(cities))))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("Cidades de São Paulo\n\n" + text.lower().replace(" ", "\t")).encode("cp1252"),
        lambda text: text.replace("\n", "\n\n").replace("EOF", "").encode("utf-8-sig"),
    ],
)
def test_files_as_people_save_them(tmp_path, save):
    (tmp_path / "t").write_bytes(save(coordinates()))
    assert load_cities(tmp_path / "t").points.tolist() == [[0, 0], [0, 10], [10, 10], [10, 0]]


@pytest.mark.parametrize("cities", [parse(coordinates(SQUARE.replace("4 10", "70 10"))), load_cities(MATRIX)])
def test_tours_survive_a_file(tmp_path, cities):
    (tmp_path / "t.tour").write_text(format_tour([2, 0, 3, 1], cities))
    assert read_tour(tmp_path / "t.tour", cities).tolist() == [2, 0, 3, 1]


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([1, 2, 3], "city 4 is visited 0 times"),
        ([1, 2, 2, 4], "city 2 is visited 2 times"),
        ([1, 2, 3, 9], "no such city: 9"),
        ([1, 3, 2, 4], "fixed edge 1-2 is missing"),
    ],
)
def test_what_is_no_tour_is_refused(ids, message):
    with pytest.raises(InputError, match=message):
        order_of_ids(ids, parse(coordinates(extra="FIXED_EDGES_SECTION\n2 1\n-1\n")))


@pytest.mark.parametrize(("folder", "suffix"), [("tsplib", ".tsp"), ("atsp", ".atsp")])
def test_public_instances_load_with_their_optima(data, folder, suffix):
    rows = csv.DictReader((data / folder / "optima.csv").read_text().splitlines())
    optima = {row["name"]: int(row["optimum"]) for row in rows} | {"linhp318": 45214}
    paths = list((data / folder).glob(f"*{suffix}"))
    assert paths
    for path in paths:
        cities = load_cities(path)
        assert known_optimum(cities) == optima[path.stem]
        assert cities.symmetric == (folder == "tsplib")
        if (tour := path.with_suffix(".opt.tour")).exists():
            assert cities.tour_length(read_tour(tour, cities)) == optima[path.stem]


@pytest.mark.parametrize(("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)])
def test_canonical_tours_have_their_published_lengths(data, name, length):
    cities = load_cities(data / f"tsplib/{name}.tsp")
    assert cities.tour_length(np.arange(len(cities))) == length


def test_optima_follow_content_and_not_names(data):
    text = (data / "tsplib/berlin52.tsp").read_text()
    assert known_optimum(parse(text.replace("berlin52", "mine").replace(".0", ""))) == 7542
    assert known_optimum(parse(text.replace("565.0", "566.0", 1))) is None
    assert known_optimum(parse(text.replace("EUC_2D", "CEIL_2D"))) is None
