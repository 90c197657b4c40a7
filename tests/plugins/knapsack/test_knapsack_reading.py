import csv
import gzip
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from heurx import InputError
from heurx_knapsack import Knapsack

ONE = ([10, 3, 7], [[4, 6, 2]], [5])
TWO = ([10, 3, 7], [[4, 6, 2], [1, 8, 9]], [5, 9])
PISINGER = "first\nn 1\nc 9\nz 1\ntime 0.00\n1,1,1,1\n-----\n\nsecond\nn 3\nc 5\nz 10\ntime 0.00\n"
PISINGER += "1,10,4,1\n2,3,6,0\n3,7,2,0\n-----\n"
ORLIB = "2\n1 1 0\n1\n1\n1\n3 2 10\n10 3\n7 4 6 2 1\n8 9\n5 9\n"
SAC94 = "2 3\n10 3 7\n5 9\n4 6 2\n1 8 9\n\n10\n"
SAC94_COLLECTION = f"Prose of 1994.\n2 28 // an example\n++++\n problem PB1.DAT\n++++\n{SAC94}++++\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="items.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Knapsack(**options).read(tmp_path / name)

    return read


def numbers(items):
    return items.profits.tolist(), items.weights.tolist(), items.capacities.tolist()


@pytest.mark.parametrize(
    ("text", "options", "layout", "expected"),
    [
        ("3 5\n10 4\n3 6\n7 2", {}, "plain", ONE),
        ("3 5\r\n10 4\r\n3 6\r\n7 2\r\n1 0 0\r\n", {}, "plain", ONE),
        ("\n3\n5\n\n10 4\n3 6\n7 2\n", {}, "plain", ONE),
        ("Trip of 2024\n\n3;5\n10;4\n;\n3;6\n7;2 # last\n", {}, "plain", ONE),
        ("# profit weight\n3 5\n10 4\n3 6\n7 2", {}, "plain", ONE),
        ('"3","5"\n10, 4\n3, 6\n7, 2\n', {}, "plain", ONE),
        ("3 5\n4 10\n6 3\n2 7", {"layout": "weight-first"}, "weight-first", ONE),
        ("3\n0 10 4\n1 3 6\n2 7 2\n5\n", {}, "jooken", ONE),
        (PISINGER, {"pick": "2"}, "pisinger, instance 2 of 2", ONE),
        (PISINGER.replace(",", ";").upper(), {"pick": "second"}, "pisinger, instance 2 of 2", ONE),
        (ORLIB, {"pick": "2.3-01"}, "orlib, instance 2 of 2", TWO),
        ("3 2 0\n10 3 7\n4 6 2\n1 8 9\n5 9", {}, "orlib", TWO),
        (SAC94, {}, "sac94", TWO),
        (SAC94_COLLECTION, {"pick": "pb1"}, "sac94", TWO),
    ],
)
def test_layouts(read, text, options, layout, expected):
    items = read(text, **options)
    assert (numbers(items), items.layout) == (expected, layout)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("weight,profit\n4,10\n6,3\n2,7\n", {"capacity": 5}, ONE),
        ("Mochila\nCapacidade;5\n\nNome; PESO (kg) ;Valor\nPão;4,0;10\nChá;6;3\n;;\nSal;2;7\n", {}, ONE),
        ("value,weight,capacity\n10,4,5\n3,6,\n7,2,\n", {}, ONE),
        ("value,weight,capacity\n10,4,5\n3,6,5\n7,2,5\n", {}, ONE),
        ("item,profit,weight\na,10,4\nb,3,6\nc,7,2\nTotal,20,12\nCapacity,,5\n", {}, ONE),
        ("weight,profit,item\n4,10,a\n6,3,b\n2,7,c\n5,,capacity\n", {}, ONE),
        ("capacity,5,9\nprofit,w1,w2\n10,4,1\n3,6,8\n7,2,9\n", {}, TWO),
        ("profit,weight,volume\n10,4,1\n3,6,8\n7,2,9\ncapacity,5,9\n", {}, TWO),
        ("kg,fun,l\n4,10,1\n6,3,8\n2,7,9\n", {"profit": "fun", "weights": "kg,l", "capacity": "5,9"}, TWO),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_tables(read, text, options, expected, encoding):
    assert numbers(read(text.encode(encoding), **options)) == expected


def test_decimal_commas_gzip_and_workbooks(read, tmp_path):
    assert numbers(read(gzip.compress(b"1 2,5\n0,25 1,5\n"))) == ([0.25], [[1.5]], [2.5])
    book = openpyxl.Workbook()
    for row in [("capacity", 5), ("name", "profit", "weight"), ("a", 10, 4), ("b", 3, 6), ("c", 7, 2)]:
        book.active.append(row)
    book.save(tmp_path / "items.xlsx")
    items = Knapsack().read(tmp_path / "items.xlsx")
    assert (numbers(items), list(items.labels)) == (ONE, ["a", "b", "c"])


def test_data_in_memory():
    profits, (weights, volumes), capacities = TWO
    columns = {"profit": profits, "weight": weights, "volume": volumes}
    for source in (TWO, (profits, np.array(TWO[1]).T, capacities), columns | {"capacity": capacities}):
        assert numbers(Knapsack().read(source)) == TWO
    assert numbers(Knapsack().read({"values": profits, "weights": weights, "capacity": 5})) == ONE
    assert numbers(Knapsack(capacity=capacities).read(pd.DataFrame(columns))) == TWO


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "ends too soon"),
        ("3 5\n10 4\n3 6\n", {}, "3 items are announced, but 2 follow"),
        ("2 5\n10 4\n3 6\n7 2\n", {}, "line 4: 2 more numbers"),
        ("2 5\n10 4\n3 6 1\n", {}, "line 3: row 2 of 2 should be `profit weight`"),
        ("2 5\n10 4\n3 x\n", {}, "line 3.*'x' is not a number"),
        ("2 5\n1O 4\n3 nan\n", {}, "line 2.*'1O' is not a number"),
        ("2 5\n10 4\n3 -6\n", {}, "line 3.*-6 is negative"),
        ("2 5000\n10 1,234\n3 6\n", {}, "line 2.*ambiguous"),
        ("1000000000 5\n10 4\n", {}, "1,000,000,000 items"),
        ("1\n900000 900 0\n1 2 3 4\n", {}, "20,000,000 weights"),
        (f"2 5\n{2**62} 4\n{2**62} 1\n", {}, "cannot be held exactly"),
        (ORLIB, {"pick": "3"}, "no instance '3'(.|\n)*pick 1 to 2"),
        (PISINGER.replace("2,3,6", "2,3,?"), {"pick": "2"}, "line 15"),
        ("3 5\n10 4\n3 6\n7 2", {"capacity": "5,9"}, "2 capacities for 1"),
        ("profit,weight\n1,2\n", {}, "no capacities for weight"),
        ("profit,weight,volume\n1,2,3\ncapacity,5,\n", {}, "line 3.*missing"),
        ("value,profit,weight\n1,2,3\n", {"capacity": 5}, "any of value, profit"),
        ("profit,weight,qty\n1,2,1\n1,2,3\n", {"capacity": 5}, "line 3.*quantity"),
        ("10,4\n3,6\n", {"capacity": 5}, "head the columns"),
    ],
)
def test_bad_files_are_named(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "source",
    [
        ([1, 2], [1], 5),
        ([1, np.nan], [1, 2], 5),
        ([1], [-1], 5),
        ([1], [1], -5),
        ([], [], 5),
        (["a"], [1], 5),
        ([2**70], [1], 5),
        {"profits": [1], "weights": [1]},
        7,
        "uncorrelated:0",
        "uncorrelated:1000000000",
        "unrelated:10",
    ],
)
def test_bad_data_is_refused(source):
    with pytest.raises(InputError, match="Fix: "):
        Knapsack().load(source)


def test_damaged_files_give_items_or_a_clear_error(tmp_path):
    rng, refused = random.Random(1), 0
    samples = ["3 5\n10 4\n3 6\n7 2", "2\n0 10 4\n1 3 6\n5", PISINGER, ORLIB, SAC94, SAC94_COLLECTION]
    samples.append("item,profit,weight\na,10,4\nb,3,6\ncapacity,,5\n")
    pieces = [
        "",
        "",
        "0",
        "-",
        "\n",
        " ",
        ",",
        ";",
        ".5",
        "e999",
        "e-320",
        "9" * 30,
        "x",
        '"',
        "#",
        "٣",
        "\f",
    ]
    for _ in range(1000):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(pieces) + text[place + rng.choice([0, 1, 5]) :]
        (tmp_path / "damaged").write_text(text, "utf-8")
        try:
            assert np.isfinite(Knapsack().load(tmp_path / "damaged").bound().value)
        except InputError:
            refused += 1
    assert 300 < refused < 950


@pytest.mark.parametrize("family", ["pisinger_plain", "pisinger", "jooken", "kplib", "orlib"])
def test_public_files_get_their_published_values(data, family):
    folder = data / "knapsack" / family
    last_of_each = {
        row["file"]: row for row in csv.DictReader((folder / "optima.csv").read_text().splitlines())
    }
    for file, row in last_of_each.items():
        pick = row["name"] if family == "pisinger" else int(row.get("index", 0)) + 1
        instance = Knapsack(pick=pick).load(folder / file)
        assert (len(instance.items), instance.reference.value) == (int(row["n"]), float(row["optimum"]))
        assert instance.reference.value <= instance.bound().value


def test_an_edited_instance_claims_no_optimum(data, tmp_path):
    original = data / "knapsack/pisinger_plain/low-dimensional/f3_l-d_kp_4_20"
    assert Knapsack().load(original).reference.kind == "optimum"
    (tmp_path / original.name).write_text(original.read_text().replace("20", "21", 1))
    assert Knapsack().load(tmp_path / original.name).reference is None
    assert (
        Knapsack(capacity=100).load(data / "knapsack/pisinger/hard/knapPI_11_200_1000.csv").reference is None
    )
