"""Each form in which people save a file gives the clean file's result, end to end."""

import csv
import gzip
import io
import re
from pathlib import Path

import openpyxl
import pytest

import heurx
import heurx_stats

SHORT = ["--max-evaluations", 60, "--seed", 1]
PLACES = ["São Luís", "Évora", "Belém", "Braga", "Maceió", "Guimarães", "Olhão", "Faro"]
CITIES = [["name", "x", "y"], *([p, 1.25 * i * i, 7.5 - 3 * i % 8] for i, p in enumerate(PLACES))]
ITEMS = [
    ["item", "profit", "weight"],
    *([p, 10.5 + 7 * i % 5, 1.25 + i] for i, p in enumerate(PLACES)),
    ["capacity", None, 12.5],
]
TRAINING = [
    ["largura", "região", "class"],
    *([i % 7 + 0.25, PLACES[i % 3], "maçã" if i % 7 < 3 else "pêra"] for i in range(30)),
]
RESULTS = [
    ["instance", "tabu", "sa"],
    *([p, 100.5 + i, 101.25 + i * i % 11] for i, p in enumerate(PLACES)),
]


def text(rows, separator=",", decimal="."):
    written = io.StringIO()
    cells = [[str(c).replace(".", decimal) if isinstance(c, float) else c for c in row] for row in rows]
    csv.writer(written, delimiter=separator, lineterminator="\n").writerows(cells)
    return written.getvalue()


def titled(rows):
    blank = [None] * len(rows[0])
    return [["Relatório de março", *blank[1:]], blank, *rows[:3], blank, *rows[3:], blank]


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def for_windows(content):
    return content.replace("\n", "\r\n")


TEXT_FORMS = {
    "byte-order mark": lambda clean: clean.encode("utf-8-sig"),
    "UTF-16": lambda clean: for_windows(clean).encode("utf-16"),
    "Windows-1252": lambda clean: clean.encode("cp1252"),
    "CRLF": lambda clean: for_windows(clean).encode(),
    "empty lines": lambda clean: ("\n" + clean.replace("\n", "\n\n")).encode(),
    "trailing spaces and no last line end": lambda clean: clean.replace("\n", "  \n").strip().encode(),
    "gzip": lambda clean: gzip.compress(clean.encode()),
}
TABLE_FORMS = {name: lambda rows, save=save: save(text(rows)) for name, save in TEXT_FORMS.items()} | {
    "semicolons and decimal commas": lambda rows: text(rows, ";", ",").encode(),
    "quoted decimal commas": lambda rows: text(rows, ",", ",").encode(),
    "tabs": lambda rows: text(rows, "\t").encode(),
    "title": lambda rows: f"Relatório de março\n{text(rows)}".encode(),
    "case and spaces": lambda rows: text([[f" {name.upper()} " for name in rows[0]], *rows[1:]]).encode(),
    "Portuguese Excel": lambda rows: for_windows(text(titled(rows), ";", ",")).encode("cp1252"),
    "Excel's Unicode text": lambda rows: for_windows(text(titled(rows), "\t", ",")).encode("utf-16"),
    "xlsx": lambda rows: workbook(titled(rows)),
}


def outcome(run):
    return run["objective"], run["solution"], run["metrics"], run["composition"]["instance"]["checksum"]


def solved(printed, problem, path, *more):
    return outcome(
        printed("compose", "--problem", problem, "--instance", path, "--search", "sa", *SHORT, *more)
    )


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def both(form, rows):
    other = saved("saved.xlsx" if form == "xlsx" else "saved.csv", TABLE_FORMS[form](rows))
    return saved("clean.csv", text(rows)), other


@pytest.mark.parametrize("form", TABLE_FORMS)
@pytest.mark.parametrize(
    ("problem", "rows", "size"), [("tsp", CITIES, 8), ("knapsack", ITEMS, 8)], ids=["cities", "items"]
)
def test_cities_and_items(printed, problem, rows, size, form):
    clean, other = both(form, rows)
    assert heurx.compose(problem, instance=other).instance.encoding.size == size
    assert solved(printed, problem, other) == solved(printed, problem, clean)


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_training_data_and_rows_to_predict(printed, form):
    clean, other = both(form, TRAINING)
    expected = solved(printed, "mlp-training", clean, "--save-solution", "model.json")
    found = solved(printed, "mlp-training", other)
    assert (found[0], found[2]) == (expected[0], expected[2])
    predicted = printed("predict", "model.json", other, "--probabilities")
    assert predicted == printed("predict", "model.json", clean, "--probabilities")
    assert (len(predicted["predictions"]), predicted["labels"]) == (30, ["maçã", "pêra"])


def test_sorted_classes_with_ids_gaps_text_and_a_constant_are_learnt(printed):
    rows = [
        [i + 1, "?" if i % 9 == 0 else i // 20 + i % 5 / 10, 7, PLACES[i % 3], "ab"[i // 20]]
        for i in range(40)
    ]
    saved("untidy.csv", text([["id", "size", "constant", "place", "class"], *rows]))
    solved(printed, "mlp-training", "untidy.csv", "--max-evaluations", 1500, "--save-solution", "model.json")
    # The ids point to the wrong classes.
    saved("new.csv", "id,size,constant,place\n40,0.1,7,Évora\n1,1.3,7,Évora\n")
    assert printed("predict", "model.json", "new.csv")["predictions"] == ["a", "b"]


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_result_tables(printed, form):
    clean, other = both(form, RESULTS)
    assert str(printed("compare", other)).lower() == str(printed("compare", clean)).lower()


@pytest.mark.parametrize(
    ("problem", "rows"),
    [
        ("tsp", [*CITIES, ["Total", 175.0, 32.0]]),
        ("knapsack", [*ITEMS, ["Total", 100.0, 38.0]]),
        ("knapsack", [*ITEMS[:-1], ["Totais", 100.0, 38.0], ITEMS[-1]]),
    ],
)
def test_a_row_of_totals_is_no_city_and_no_item(printed, problem, rows):
    clean = saved("clean.csv", text([row for row in rows if not row[0].startswith("Tota")]))
    assert solved(printed, problem, saved("summed.csv", text(rows))) == solved(printed, problem, clean)


@pytest.mark.parametrize("problem", ["tsp", "knapsack"])
def test_a_total_that_is_out_of_date_is_named(command, problem):
    rows = [*CITIES] if problem == "tsp" else [ITEMS[0], ITEMS[-1], *ITEMS[1:-1]]
    stale = saved("stale.csv", text([*rows, ["Totais", 1.5, 2.5]]))
    done = command("compose", "--problem", problem, "--instance", stale, *SHORT)
    assert done.exit_code == 2 and f"line {len(rows) + 1}" in done.stderr and "a total" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "content"),
    [
        (["compose", "--problem", "tsp", *SHORT, "--instance"], "x;y\n1.234;5\n7;8\n9;1\n"),
        (
            ["compose", "--problem", "knapsack", *SHORT, "--instance"],
            "capacity;9\nprofit;weight\n1.234;5\n7;8\n",
        ),
        (["compose", "--problem", "mlp-training", *SHORT, "--instance"], "x;class\n" + "1.234;a\n7;b\n" * 9),
        (["compare"], "instance;sa;tabu\na;1.234;5\nb;7;8\n"),
    ],
    ids=["cities", "items", "training", "results"],
)
def test_a_number_with_two_readings_is_named(command, arguments, content):
    done = command(*arguments, saved("doubtful.csv", content))
    assert done.exit_code == 2 and re.search(r"(?s)doubtful.csv, line \d.*1\.234.*Fix: ", done.stderr)


TSPLIB = "NAME: São\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: "
COORDINATES = TSPLIB + "EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 2.5\n3 4 2.5\n4 4 0\nEOF\n"
INSTANCES = {
    "coordinates": ("tsp", COORDINATES),
    "matrix": (
        "tsp",
        TSPLIB + "EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n4 5\n6\n",
    ),
    "plain": ("knapsack", "3 6\n10 4\n3 6\n7.5 2\n"),
    "jooken": ("knapsack", "3\n0 10 4\n1 3 6\n2 7 2\n6\n"),
    "pisinger": ("knapsack", "knapPI_1\nn 3\nc 6\nz 17\ntime 0.00\n1,10,4,1\n2,3,6,0\n3,7,2,1\n-----\n"),
    "orlib": ("knapsack", "1\n3 2 17\n10 3 7\n4 6 2\n1 1 1\n6 2\n"),
    "sac94": ("knapsack", "2 3\n10 3 7\n6 2\n4 6 2\n1 1 1\n17\n"),
    "proben1": (
        "mlp-training",
        "bool_in=0\nreal_in=2\nbool_out=2\nreal_out=0\ntraining_examples=4\nvalidation_examples=2\n"
        "test_examples=2\n" + "".join(f"0.{i} 0.{7 * i % 10} {i % 2} {1 - i % 2}\n" for i in range(8)),
    ),
}
SPACED_FORMS = TEXT_FORMS | {
    "tabs": lambda clean: clean.replace(" ", "\t").encode(),
    "other letter case": lambda clean: clean.swapcase().encode(),
    "title": lambda clean: f"Dados de março\n\n{clean}".encode(),
}


@pytest.mark.parametrize("form", SPACED_FORMS)
@pytest.mark.parametrize("layout", INSTANCES)
def test_instance_formats(printed, layout, form):
    problem, clean = INSTANCES[layout]
    other = saved("saved.txt", SPACED_FORMS[form](clean))
    assert solved(printed, problem, other) == solved(printed, problem, saved("clean.txt", clean))


@pytest.mark.parametrize("layout", ["coordinates", "plain", "proben1"])
def test_a_decimal_comma_in_an_instance_format_is_read_or_named(command, printed, layout):
    problem, clean = INSTANCES[layout]
    other = saved("saved.txt", clean.replace(".", ","))
    done = command("compose", "--problem", problem, "--instance", other, *SHORT)
    if done.exit_code:
        assert re.search(r"saved.txt, line \d+.*\d,\d", done.stderr)
    else:
        assert solved(printed, problem, other) == solved(printed, problem, saved("clean.txt", clean))


@pytest.mark.parametrize("form", [*TEXT_FORMS, "tabs"])
def test_qaplib(form):
    from heurx_qap.problem import Qap

    instance = Qap().load(saved("saved.dat", SPACED_FORMS[form]("2\n0 1\n2 0\n0 3\n4 0\n")))
    assert (instance.flows.tolist(), instance.distances.tolist()) == ([[0, 1], [2, 0]], [[0, 3], [4, 0]])


def started(printed, problem, instance, start):
    arguments = ["--instance", instance, "--start", start, "--search", "sa", "--max-iterations", 0]
    return printed("compose", "--problem", problem, *arguments)["objective"]


@pytest.mark.parametrize("form", SPACED_FORMS)
def test_tours(printed, form):
    crossed = SPACED_FORMS[form]("NAME : São\nTYPE : TOUR\nTOUR_SECTION\n1 3\n2 4\n-1\nEOF\n")
    assert started(printed, "tsp", saved("cities.tsp", COORDINATES), saved("saved.tour", crossed)) == 18


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_lists_of_items_and_run_files(printed, form):
    items = saved("items.txt", INSTANCES["plain"][1])
    assert started(printed, "knapsack", items, saved("start.txt", TEXT_FORMS[form]("0\n2\n"))) == 17.5
    first = solved(printed, "knapsack", items, "--output", "run.json")
    assert (
        outcome(printed("replay", saved("saved.json", TEXT_FORMS[form](Path("run.json").read_text()))))
        == first
    )


@pytest.mark.parametrize("form", [*TEXT_FORMS, "tabs"])
def test_config_files(printed, form):
    clean = '# ótima\nproblem = "TSP"\nsearch = "sa"\n[options]\ncooling.rate = 0.5\n'
    arguments = ["compose", "--instance", "uniform:8", *SHORT]
    found = printed(*arguments, "--config", saved("saved.toml", SPACED_FORMS[form](clean)))
    expected = printed(*arguments, "--problem", "tsp", "--search", "sa", "--set", "cooling.rate=0.5")
    assert found["composition"] == expected["composition"]


def test_a_config_file_of_a_later_version_is_refused(command):
    done = command("compose", "--config", saved("later.toml", 'format_version = 2\nproblem = "tsp"'), *SHORT)
    assert done.exit_code == 2 and "format version 2" in done.stderr


def test_a_name_that_starts_with_a_tilde_is_an_ordinary_one(printed):
    clean, other = saved("clean.csv", text(CITIES)), saved("~cidades.csv", text(CITIES))
    assert solved(printed, "tsp", other, "--output", "~run.json") == solved(printed, "tsp", clean)


@pytest.mark.parametrize("form", [*TEXT_FORMS, "tabs"])
def test_study_files(form):
    from heurx_study.design.reading import read_design

    clean = (
        'problem = "tsp"\ninstances = ["uniform:{8,9}"]\nseeds = 3\n[budget]\nmax_evaluations = 50\n'
        '[algorithms."têmpera"]\nsearch = "sa"\noptions = { "cooling.rate" = [0.5, 0.9] }\n'
    )
    found = read_design(saved("saved.toml", SPACED_FORMS[form](clean)))
    expected = read_design(saved("clean.toml", clean))
    assert [v.name for v in found.variants] == ["têmpera[cooling.rate=0.5]", "têmpera[cooling.rate=0.9]"]
    assert (found.variants, found.sources, found.offsets) == (expected.variants, expected.sources, range(3))


LENGTHS = [[abs(i - j) * (7.5 + i + j) for j in range(5)] for i in range(5)]
MATRIX = [[None, *PLACES[:5]], *([p, *row] for p, row in zip(PLACES, LENGTHS, strict=False))]
ROADS = [["from", "to", "km"], *([PLACES[i], PLACES[j], LENGTHS[i][j]] for i in range(5) for j in range(i))]
STOPS = [[*row, "demand" if k == 0 else k - 1, "due" if k == 0 else 900.5] for k, row in enumerate(CITIES)]
PAIRED = [[p, 100.5 + i, 2.5, 101.25 + i, 0.5] for i, p in enumerate(PLACES)]
FLEET = {"problem.capacity": 20}
LAYOUTS = {
    "labelled matrix": ("tsp", {}, [["place", *MATRIX[0][1:]], *MATRIX[1:]]),
    "numbered matrix": ("tsp", {}, [["id", *"12345"], *([k, *row] for k, row in enumerate(LENGTHS, 1))]),
    "bare matrix": ("tsp", {}, LENGTHS),
    "lower half": ("tsp", {}, [[str(k), *row[:k], *[None] * (5 - k)] for k, row in enumerate(LENGTHS, 1)]),
    "roads": ("tsp", {}, ROADS),
    "prices": (
        "knapsack",
        {},
        [["item", "price", "weight", "Max. capacity"], *([*r, 12.5] for r in ITEMS[1:-1])],
    ),
    "stops": ("routing", FLEET, STOPS),
    "stops with a matrix": (
        "routing",
        FLEET,
        [["stop", "demand", *PLACES[:5]], *([r[0], k, *r[1:]] for k, r in enumerate(MATRIX[1:]))],
    ),
    "two rows of headings": (
        None,
        {},
        [["instance", "sa", "", "ga", ""], ["", *["mean", "std"] * 2], *PAIRED],
    ),
    "rows of measures": (
        None,
        {},
        [
            ["f", "stat", "sa", "ga"],
            *([r[0], m, *r[k::2]] for r in PAIRED for k, m in ((1, "mean"), (2, "sd"))),
        ],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_form(layout):
    problem, options, rows = LAYOUTS[layout]

    def content(path):
        if problem is None:
            return heurx_stats.compare(path).scores.values.tolist()
        return heurx.compose(problem, instance=path, options=options).instance.checksum()

    for form in TABLE_FORMS.keys() - (
        {"case and spaces"} if not isinstance(rows[0][0], str) or "half" in layout else set()
    ):
        clean, other = both(form, rows)
        assert content(other) == content(clean), form
