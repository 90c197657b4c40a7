"""One random matrix in every layout, as a file and as a frame: its distances, or a named cause."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from heurx.errors import InputError
from heurx_tsp import Tsp

LABELS = [list("VWXYZMABC"), ["New York", "São Paulo", *(f"Gate{k}" for k in range(7))]]
LABELS += [list(range(9)), list(range(1, 10)), list(range(101, 190, 10))]


def layouts(matrix, labels, rng):
    """Rows of cells, by name. The diagonal and the marks for missing roads are drawn at random."""
    n, symmetric = len(matrix), (matrix == matrix.T).all()
    diagonal, gap = rng.choice(["0", "0", "", "-", "9999", "-1", "inf"]), rng.choice(["inf", "Inf", "∞"])
    cells = [[gap if value == np.inf else f"{value:g}" for value in row] for row in matrix]
    for place in range(n):
        cells[place][place] = str(diagonal)

    def framed(block, corner=""):
        return [[corner, *labels], *([label, *row] for label, row in zip(labels, block, strict=True))]

    def half(keep, filler):
        return [[cell if keep(i, j) else filler for j, cell in enumerate(row)] for i, row in enumerate(cells)]

    order = rng.permutation(n)
    roads = [(i, j) for i in range(n) for j in range(n) if i != j and matrix[i, j] < np.inf]
    listed = [[labels[i], labels[j], cells[i][j]] for i, j in roads]
    forms = {
        "bare": cells,
        "count line": [[n], *cells],
        "labelled": framed(cells),
        "corner": framed(cells, "from/to"),
        "title": [["Distances in 2024"], *framed(cells, "id")],
        "header only": [labels, *cells],
        "rows only": framed(cells)[1:],
        "no corner": [labels, *framed(cells)[1:]],
        "other order": [
            ["", *np.take(labels, order)],
            *([labels[i], *np.take(cells[i], order)] for i in range(n)),
        ],
        "other case": [[str(cell).upper() for cell in framed(cells)[0]], *framed(cells)[1:]],
        "addresses": [
            [row[0], f"{k} High St" if k else "address", *row[1:]]
            for k, row in enumerate(framed(cells, "id"))
        ],
        "roads": [["Origin ID", "Destination ID", "km"], *listed],
        "bare roads": listed,
    }
    if symmetric:
        forms |= {
            "lower": framed(half(lambda i, j: j <= i, "")),
            "upper zeros": framed(half(lambda i, j: j > i, "0")),
            "bare upper": half(lambda i, j: j >= i, ""),
            "ragged lower": [row[: i + 1] for i, row in enumerate(cells)],
            "ragged upper": [row[i:] for i, row in enumerate(cells)],
            "no diagonal": [row[:i] for i, row in enumerate(cells)][1:],
            "labelled, no diagonal": [
                row[:-1] for k, row in enumerate(framed(half(lambda i, j: j < i, ""))) if k != 1
            ],
            "two-way roads": [
                ["a", "b", "minutes"],
                *(row for row, (i, j) in zip(listed, roads, strict=True) if i < j),
            ],
        }
    return forms


def sources(rows, folder, with_workbook):
    def text(separator, decimal="."):
        quoted = ([f'"{c}"' if " " in str(c) else str(c).replace(".", decimal) for c in row] for row in rows)
        return "".join(separator.join(row) + "\n" for row in quoted)

    texts = [text(","), text(";", ","), text("\t")]
    texts += [text(" ")] if all(str(cell) for row in rows[1:] for cell in row) and str(rows[0][0]) else []
    for content in texts:
        (folder / "t.csv").write_text(content, "utf-8")
        yield folder / "t.csv"
    if with_workbook:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None, *map(str, row)])
        book.save(folder / "t.xlsx")
        yield folder / "t.xlsx"


def frames(name, rows):
    if (
        name in ("labelled", "corner", "other order", "other case", "lower", "upper zeros", "addresses")
        or name == "roads"
    ):
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        frame = pd.read_csv(io.StringIO(text))
        yield from (frame, frame.to_dict("list"), frame.to_dict("records"), rows)
        yield pd.read_csv(io.StringIO(text), index_col=0)


def distances(cities, labels):
    """In the order of the labels, if the cities have them."""
    ids = [str(label).casefold() for label in cities.ids.tolist()]
    wanted = [str(label).casefold() for label in labels]
    order = [ids.index(label) for label in wanted] if sorted(ids) == sorted(wanted) else range(len(ids))
    matrix = cities.matrix[np.ix_(order, order)]
    return np.where(matrix >= (cities.no_road or np.inf), np.inf, matrix).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_every_layout_gives_the_matrix_or_asks(tmp_path, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 10))
    matrix = rng.integers(11, 990, (n, n)) / rng.choice([1, 10])
    matrix = np.minimum(matrix, matrix.T) if seed % 4 else matrix
    matrix[[1, 3], [3, 1]] = np.inf if seed % 3 == 0 else matrix[[1, 3], [3, 1]]
    np.fill_diagonal(matrix, 0)
    labels, read, tried = LABELS[seed % 5][:n], 0, 0
    for name, rows in layouts(matrix, labels, rng).items():
        for source in [*frames(name, rows), None]:
            for form in [source] if source is not None else sources(rows, tmp_path, seed < 3):
                tried += 1
                try:
                    cities = Tsp().load(form).cities
                except InputError as error:
                    assert "problem." in str(error), name
                    continue
                read += 1
                assert cities.matrix is not None and distances(cities, labels) == matrix.tolist(), name
    assert read > 0.85 * tried


@pytest.fixture
def load(tmp_path):
    def load_text(text, **options):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return Tsp(**options).load(tmp_path / "t.csv").cities

    return load_text


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("0,1,2,3\n1,0,5,6\n2,5,0,7\n3,6,7,0\n", {"layout=matrix": 16, "layout=labelled-matrix": 18}),
        (
            "0,700,900,800\n700,0,5,6\n900,5,0,7\n800,6,7,0\n",
            {"layout=matrix": 1512, "layout=labelled-matrix": 18},
        ),
        ("1 2 5\n2 3 5\n3 4 5\n4 1 5\n", {"layout=edges": 20, "layout=points": 6}),
        ("0,5,0,6\n5,0,7,0\n0,7,0,30\n6,0,30,0\n", {"no_road=0": 48, "no_road=inf": 48}),
        ("from,to,km\nA,B,1\nB,A,1\nB,C,2\nC,A,4\n", {"directed=true": 7, "directed=false": 7}),
        ("from,to,km,min\nA,B,1,5\nB,C,2,6\nC,A,4,8\n", {"distance=km": 7, "distance=min": 19}),
        ("a,b,load\n0,0,1\n3,0,9\n3,4,2\n0,4,2\n", {"coordinates=a,b": 14}),
    ],
)
def test_the_option_that_is_named_decides(load, text, readings):
    for setting, length in readings.items():
        option, value = setting.split("=")
        with pytest.raises(InputError, match=f"problem.{option}="):
            load(text)
        cities = load(text, **{option: value})
        assert cities.tour_length(range(len(cities))) == length


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,C,D\nA,0,1,2,3\nB,1,0,4,5\nC,2,4,0,6\n", "the column 'D' has no row"),
        (",A,B,C\nA,0,1,2\nB,1,0,4\nC,2,4,0\nD,3,5,6\n", "the row 'D' has no column"),
        (",A,B,A\nA,0,1,2\nB,1,0,4\nA,2,4,0\n", "line 4: 'A' is repeated"),
        (",A,B,C\nA,0,1,2\nB,1,0,4O\nC,2,4,0\n", "line 3, column 'C': '4O' is not a number"),
        ("0 1 2 7\n1 0 4 5\n2 4 0 6\n7 6 0\n", "line 4: there are 3 distances"),
        ("5\n0 9 2 7\n9 0 4 5\n2 4 0 6\n7 5 6 0\n", "counts 5, but 4 rows follow"),
        ("5\n0 0\n30 0\n30 40\n0 40\n", "counts 5, but 4 rows follow"),
        ("A,B,C,D\n9,0,4,5\n0,9,2,7\n2,4,0,6\n7,5,6,0\n", "a zero in each row, but not on the diagonal"),
        ("from,to,km\nA,B,1\nB,C,2\nA,B,3\n", "line 2.*has another length"),
        ("from,to,km\nA,B,1\nB,C,\nC,A,3\n", "line 3.*the distance is missing"),
        ("from,to,km\nA,B,1\nB,C,2\nC,a,3\n", "names both 'A' and 'a'"),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize("mark", ["-1", "9999"])
def test_the_mark_on_the_diagonal_is_no_road_elsewhere_too(load, mark):
    cities = load("M 5 M 6\n5 M 7 M\nM 7 M 3\n6 M 3 M\n".replace("M", mark))
    assert cities.missing_roads([0, 2, 1, 3]).tolist() == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    "text",
    [
        "| | A | B | C |\n|--|--|--|--|\n| A | 0 | 1 | 2 |\n| B | 1 | 0 | 4 |\n| C | 2 | 4 | 0 |\n",
        "From,A,B,C,Total\nA,0,1,2,3\nB,1,0,4,5\nC,2,4,0,6\nTotal,3,5,6,14\n",
        "City,Lisb,Port,Far\nLisboa,0,1,2\nPorto,1,0,4\nFaro,2,4,0\n",
        "3 3\n1 2 1\n1 3 2\n2 3 4\n",
        "from_id,from_lat,from_lon,to_id,to_lat,to_lon,km\nA,1,2,B,3,4,1\nA,1,2,C,5,6,2\nB,3,4,C,5,6,4\n",
    ],
)
def test_rarer_layouts(load, text):
    assert load(text).matrix.tolist() == [[0, 1, 2], [1, 0, 4], [2, 4, 0]]


def test_a_matrix_of_mostly_missing_roads(load):
    ring = np.where(np.isin(np.subtract.outer(range(9), range(9)) % 9, (1, 8)), "7", "inf")
    cities = load("\n".join(map(" ".join, ring)))
    assert (len(cities), cities.tour_length(range(9))) == (9, 63)


def test_a_list_of_lists_as_python_prints_it(load):
    assert load("[[0, 5, 2],\n [5, 0, 4], [2, 4, 0]]").matrix.tolist() == [[0, 5, 2], [5, 0, 4], [2, 4, 0]]


def test_damaged_layouts_give_cities_or_a_clear_error(load):
    rng, matrix = np.random.default_rng(0), np.array([[0, 3, 5, 9], [3, 0, 4, 7], [5, 4, 0, 2], [9, 7, 2, 0]])
    pieces = ["", "", "0", "-", "\n", " ", ",", ",,", ";", "x", "|", '"', "# ", "inf", "EOF", "Total"]
    for labels in LABELS[::3] * 20:
        for rows in layouts(matrix, labels[:4], rng).values():
            text = "\n".join(",".join(map(str, row)) for row in rows)
            for place in rng.integers(len(text), size=2):
                text = text[:place] + rng.choice(pieces) + text[place + rng.choice([0, 1, 9]) :]
            try:
                cities = load(text)
            except InputError as error:
                assert "Fix: " in str(error)
            else:
                assert np.isfinite(cities.tour_length(range(len(cities))))
