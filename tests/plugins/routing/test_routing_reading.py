"""Files and tables become the right data, or a message that names the cause."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest

import heurx
import heurx_routing

VRPLIB = """NAME : tiny
TYPE : CVRP
DIMENSION : 4
CAPACITY : 10
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 4
3 6 8
4 0 -2.4
DEMAND_SECTION
1 0
2 4
3 5
4 6
DEPOT_SECTION
1
-1
EOF
"""
SOLOMON = """tiny

VEHICLE
NUMBER     CAPACITY
  2         10

CUSTOMER
CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE   TIME

    0      0   0   0    0   100    0
    1      1   1   4   10    12    2
    2      3   4   5    0    20    2
"""
STOPS = "name,x,y,demand\nDepot,0,0,\nMill,3,4,4\nQuay,6,8,5\nFarm,0,-2.5,6\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="instance.txt", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return heurx_routing.read(tmp_path / name, **options)

    return from_text


def judged(model, routes):
    assessed = model.assess(model.parse(routes))
    return assessed.objective, {name for name, amount in assessed.metrics["violations"].items() if amount}


@pytest.mark.parametrize(
    "saved",
    [
        VRPLIB,
        VRPLIB.lower().replace("\n", "\r\n"),
        VRPLIB.replace(" : ", ":\t").replace("\n", " \n\n"),
        VRPLIB.replace("2 4\n3 5\n4 6", "4 6\n2 4\n3 5").replace("EOF\n", ""),
        "Deliveries on Monday\n# a note\n" + VRPLIB,
        VRPLIB.encode("utf-16"),
        gzip.compress(VRPLIB.encode()),
    ],
    ids=range(7),
)
def test_vrplib_as_people_save_it(read, saved):
    model = read(saved)
    assert judged(model, [[2, 3], [4]]) == (24, set())
    assert judged(model, [[2], [3, 4]]) == (34, {"capacity"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3 5\n", "", "no row 3 in DEMAND_SECTION"),
        ("3 5\n", "2 5\n", "line 14: in DEMAND_SECTION, 2 is listed twice"),
        ("3 5\n", "3 -5\n", "line 14: -5 is not allowed"),
        ("3 6 8", "3 6 nan", "line 9: nan is not allowed"),
        ("3 6 8", "3 6,5 8", "line 9: .* is not numbers"),
        ("4 6\n", "4 11\n", "stop 4 of instance fits no vehicle"),
        ("DIMENSION : 4", "DIMENSION : 4000000000", "the most is 30,000"),
        ("CAPACITY : 10", "CAPACITY : 10\nVEHICLES : 999999999", "the most is 100,000"),
        ("EUC_2D", "GEO", "EDGE_WEIGHT_TYPE GEO"),
        ("DEPOT_SECTION", "RELEASE_TIME_SECTION", "line 16: RELEASE_TIME_SECTION is not supported"),
        ("CVRP", "CVRPTW", "no TIME_WINDOW_SECTION"),
        ("1\n-1", "7\n-1", "the depot 7 is no place"),
    ],
)
def test_faults_in_vrplib_are_named(read, old, new, message):
    with pytest.raises(heurx.InputError, match=message):
        read(VRPLIB.replace(old, new))


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "0 1 2 3 1 0 4 5\n2 4 0 6 3 5 6 0"),
        ("LOWER_ROW", "1\n2 4\n3 5 6"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("LOWER_COL", "1 2 3 4 5 6"),
    ],
)
def test_explicit_weights(read, layout, weights):
    model = read(
        VRPLIB.replace("EUC_2D", f"EXPLICIT\nEDGE_WEIGHT_FORMAT : {layout}\nEDGE_WEIGHT_SECTION\n{weights}")
    )
    assert model.data.distances.matrix.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def test_vrplib_with_depots_prizes_and_a_mixed_fleet(read):
    sections = (
        "CAPACITY_SECTION\n1 5\n2 10\nVEHICLES_DEPOT_SECTION\n1 1\n2 2\n"
        "VEHICLES_FIXED_COST_SECTION\n1 100\n2 300\nVEHICLES_ALLOWED_CLIENTS_SECTION\n1 4\n2 3 4\n"
        "PRIZE_SECTION\n1 0\n2 0\n3 0\n4 7\nDEPOT_SECTION\n1\n2"
    )
    model = read(VRPLIB.replace("DEPOT_SECTION\n1", sections))
    assert judged(model, [[], [3]]) == (10 + 300 + 7, set())
    assert judged(model, [[3]]) == (20 + 100 + 7, {"allowed stops"})
    assert judged(model, [[4]]) == (4 + 100, {"capacity", "required stops"})


def test_solomon_distances_are_truncated_to_tenths(read):
    model = read(SOLOMON)
    assert judged(model, [[1, 2]]) == (pytest.approx(1.4 + 3.6 + 5), set())
    assert judged(read(SOLOMON, rounding="exact"), [[1, 2]])[0] == pytest.approx(2**0.5 + 13**0.5 + 5)
    late = read(SOLOMON.replace("10    12", " 0    10"))
    assert late.assess(late.parse([[2, 1]])).metrics["violations"]["windows"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    "saved",
    [
        STOPS,
        STOPS.replace(",", ";").replace(".", ","),
        "Monday's round\n\n" + STOPS.replace("demand", "Demand (kg)").replace(",", "\t") + "\n\n",
        "name,x,y,demand\nMill,3,4,4\nQuay,6,8,5\nDepot,0,0,\nFarm,0,-2.5,6\n",
        "name,x,y,demand\nDepot,0,0,0\nMill,3,4,4\nQuay,6,8,5\nFarm,0,-2.5,6\nTotal,,,15\n",
        ",Depot,Mill,Quay,Farm,demand\nDepot,0,5,10,2.5,0\nMill,5,0,5,7,4\nQuay,10,5,0,12,5\nFarm,2.5,7,12,0,6\n",
    ],
    ids=range(6),
)
def test_tables_as_people_save_them(read, saved):
    model = read(saved, "stops.csv", capacity=10)
    assert judged(model, [["Mill", "Quay"], ["Farm"]]) == (25, set())
    assert judged(model, [["Mill"], ["Quay", "Farm"]])[1] == {"capacity"}


def test_distances_in_a_file_of_their_own_are_matched_by_id(read, tmp_path):
    (tmp_path / "roads.csv").write_text(",B,Depot,A\nB,0,1,2\nDepot,30,0,40\nA,500,600,0\n")
    model = read(
        "id,demand\nDepot,0\nA,1\nB,1\n", "stops.csv", capacity=5, distances=str(tmp_path / "roads.csv")
    )
    assert judged(model, [["A", "B"]]) == (40 + 500 + 1, set())


def test_times_of_day_are_no_names(read):
    assert read("x,y,due\n0,0,18:00\n1,1,9:00\n", "stops.csv", speed=5).data.ids.tolist() == [1, 2]


def test_latitudes_and_times_of_day(read):
    text = "name,lat,lon,opens,closes\nDepot,0,0,8:00,18:00\nA,0,1,,10:00\nB,0,-1,9:00,2:00 pm\n"
    with pytest.raises(heurx.InputError, match="nothing says how long a leg takes"):
        read(text, "stops.csv")
    model = read(text, "stops.csv", speed=60)
    assert judged(model, [["A", "B"]]) == (pytest.approx(4 * 6371.0088 * np.pi / 180, rel=1e-9), set())
    assert judged(model, [["B", "A"]])[1] == {"windows"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (STOPS, {}, "nothing says what a vehicle holds"),
        (STOPS.replace("demand", "boxes"), {"capacity": 9}, "has no loads"),
        (STOPS.replace("8,5", "8,-5"), {"capacity": 9}, "line 4, column 'demand': -5 is not allowed"),
        (STOPS, {"capacity": (9, 3)}, "for each of: demand"),
        (STOPS, {"capacity": 9, "depots": "Mil"}, "no place 'Mil'"),
        (STOPS, {"fleet": {"capacity": [9], "colour": [1]}}, "'colour', whose meaning is unknown"),
        (STOPS, {"fleet": {"capacity": [9], "depot": ["Mill"]}}, "'Mill' is no depot"),
        ("x,y,opens,closes\n0,0,0,9\n1,1,5,4\n", {}, "closes at 4, before it opens at 5"),
        (STOPS, {"fleet": {"type": ["van", "notes"], "capacity": [9, None]}}, "says nothing of a vehicle"),
        ("x,y\n0,0\n", {}, "no stop to serve"),
    ],
)
def test_faults_in_tables_are_named(read, text, options, message):
    with pytest.raises(heurx.InputError, match=message):
        read(text, "stops.csv", **options)


@pytest.mark.skipif(not os.environ.get("HEURX_DATA"), reason="HEURX_DATA is not set")
@pytest.mark.parametrize("name", ["cvrp/X-n101-k25", "cvrp/X-n200-k36", "vrptw/R101", "vrptw/RC1_2_4"])
def test_published_solutions_have_their_published_costs(name):
    path = Path(os.environ["HEURX_DATA"], name)
    model, published = heurx_routing.read(path.with_suffix(".vrp")), path.with_suffix(".sol")
    assessed = model.assess(model.read_solution(published))
    assert (assessed.objective, assessed.feasible) == (float(published.read_text().split()[-1]), True)
