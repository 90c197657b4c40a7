import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heurx.errors import InputError
from heurx_mlp_training.data.dataset import DataOptions, load_dataset
from heurx_mlp_training.data.generated import Spirals
from heurx_mlp_training.data.splits import stratified

PROBEN1 = """bool_in=0
real_in=2
bool_out=3
real_out=0
training_examples=3
validation_examples=2
test_examples=1
0.1 0.5 1 0 0
0.2 0.7 0 1 0
0.3 0.6 0 0 1
0.4 0.1 0 1 0
0.5 0.2 1 0 0
0.6 0.3 0 0 1
"""


def load(source, **options):
    return load_dataset(source, DataOptions(**options))


def input_names(dataset):
    return [item.name for item in dataset.coding.inputs]


def columns(rows=60, **extra):
    rng = np.random.default_rng(0)
    label = np.repeat(["a", "b", "c"], rows // 3)
    return {**extra, "x": rng.normal(size=rows).round(2), "z": rng.normal(size=rows).round(2), "kind": label}


def write(tmp_path, text, name="rows.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def as_text(table, header=True):
    return "\n".join(
        ",".join(map(str, row)) for row in [list(table)] * header + [*zip(*table.values(), strict=True)]
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(5, 80), min_size=1, max_size=6),
    st.floats(0, 0.3),
    st.floats(0, 0.3),
    st.integers(0, 9),
)
def test_a_split_is_a_partition_that_gives_each_class_its_share(counts, validation, test, seed):
    strata = np.repeat(np.arange(len(counts)), counts)
    split = stratified(np.arange(len(strata)), strata, validation, test, seed)
    assert sorted(np.concatenate(split)) == list(range(len(strata)))
    assert abs(len(split.test) - test * len(strata)) <= 1
    for rows in split:
        due = np.array(counts) * len(rows) / len(strata)
        assert np.abs(np.bincount(strata[rows], minlength=len(counts)) - due).max() < 2.5


def test_a_class_with_one_row_is_trained_on():
    strata = np.array([0] * 30 + [1])
    assert all(30 in stratified(np.arange(31), strata, 0.45, 0.45, seed).training for seed in range(10))


def test_rows_sorted_by_class_are_spread_over_all_sets():
    sets = load(columns()).sets
    assert [batch.targets.sum(axis=0).tolist() for batch in sets.values()] == [[12] * 3, [4] * 3, [4] * 3]


def test_scaling_and_imputation_use_training_rows_only():
    table = columns()
    training, _, test = (batch.rows for batch in load(table).sets.values())
    table["x"][test] = 1000
    table["x"] = ["?" if row in (training[0], test[0]) else x for row, x in enumerate(table["x"])]
    known = np.array([table["x"][row] for row in training[1:]])
    dataset = load(table)
    assert (dataset.coding.inputs[0].centre, dataset.coding.inputs[0].scale) == pytest.approx(
        (known.mean(), known.std())
    )
    assert dataset.training.inputs[0, 0] == dataset.test.inputs[0, 0] == 0


def test_text_becomes_indicators_and_a_constant_is_left_out():
    dataset = load(columns(colour=["red", "blue", "?"] * 20, same=[7] * 60))
    assert input_names(dataset) == ["colour", "x", "z"]
    assert dataset.coding.inputs[0].values == ("", "blue", "red")
    assert "'same' is left out" in dataset.notes[0]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "ids",
    [
        range(1, 61),
        range(600, 0, -10),
        np.random.default_rng(1).permutation(60),
        np.cumsum(np.random.default_rng(1).integers(1, 50, 60)),
        [f"P{row}" for row in range(60)],
    ],
)
def test_a_row_id_is_never_an_input(tmp_path, ids, header):
    dataset = load(write(tmp_path, as_text(columns(first=list(ids)), header)))
    assert input_names(dataset) == (["x", "z"] if header else ["2", "3"])


def test_ids_are_known_by_name_unless_they_name_groups():
    scattered = np.random.default_rng(1).integers(10**6, size=60)
    table = columns(ID=[1, 1, 2] * 20, patient_id=scattered, store_id=[1, 2, 3] * 20, income=scattered)
    assert input_names(load(table)) == ["store_id", "income", "x", "z"]


def test_a_count_stays_where_it_is_given_as_an_input():
    table = columns(day=np.arange(60))
    assert input_names(load(table, inputs="day,x")) == ["day", "x"]
    assert input_names(load((np.column_stack([table["day"], table["x"]]), table["kind"]))) == ["1", "2"]
    assert input_names(load({"day": table["day"], "sales": table["x"]})) == ["day"]


def test_options_choose_the_columns():
    table = columns(code=[1, 2, 3] * 20)
    dataset = load(table, target="x", ignore="3", categorical="code")
    assert dataset.coding.target.names == ["x"]
    assert [(item.name, item.width) for item in dataset.coding.inputs] == [("code", 3), ("kind", 3)]


def test_spellings_of_a_word_are_one_category_but_short_codes_keep_their_case():
    table = columns(fruit=["maçã", "MAÇÃ", "mac\u0327a\u0303", "pera"] * 15, gene=["AA", "Aa", "aa"] * 20)
    coding = load({**table, "ripe": ["Yes", "yes", "no"] * 20, "Id": range(60)}).coding
    assert [item.values for item in coding.inputs[:2]] == [("maçã", "pera"), ("AA", "Aa", "aa")]
    assert coding.target.labels == ("no", "Yes")


def test_a_column_headed_label_is_the_target():
    assert load(columns(Label=[0, 1] * 30)).coding.target.labels == (0, 1)


@pytest.mark.parametrize(
    ("values", "labels"),
    [(["+", "-"] * 30, ("+", "-")), ([2, 4.0] * 30, (2, 4)), (range(60), None), ([0.5, 1.5] * 30, None)],
)
def test_the_task_follows_the_target(values, labels):
    assert getattr(load({**columns(), "last": list(values)}).coding.target, "labels", None) == labels


def test_rows_without_a_target_are_left_out_and_counted():
    table = columns()
    table["kind"][:3] = "?"
    dataset = load(table)
    assert sorted(np.concatenate([batch.rows for batch in dataset.sets.values()])) == list(range(3, 60))
    assert dataset.notes == ("rows left out for want of a target: 3",)


def test_huge_values_do_not_overflow():
    dataset = load(columns(big=np.linspace(-1e300, 1e300, 60) * np.cos(np.arange(60))))
    assert dataset.training.inputs[:, 0].std() == pytest.approx(1)


def test_a_portuguese_spreadsheet_gives_the_clean_result(tmp_path):
    clean = as_text(columns()).replace("kind", "espécie")
    saved = "Medições de campo\r\n\r\n" + clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    expected, found = load(write(tmp_path, clean)), load(write(tmp_path, saved, "excel.csv", "cp1252"))
    assert found.coding == expected.coding
    assert (found.test.inputs == expected.test.inputs).all()


def test_a_frame_gives_no_column_from_its_index():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(columns(), index=["u", "v"] * 30)
    assert load((frame[["x", "z"]], frame[["kind"]])).coding == load(columns()).coding


@pytest.mark.parametrize(
    "text", [PROBEN1, "a title\n\n" + PROBEN1.upper().replace("=", " = ").replace("\n", "\r\n\r\n")]
)
def test_proben1_keeps_its_own_split(tmp_path, text):
    dataset = load(write(tmp_path, text, "small.dt"))
    assert [batch.rows.tolist() for batch in dataset.sets.values()] == [[0, 1, 2], [3, 4], [5]]
    assert dataset.validation.targets.tolist() == [[0, 1, 0], [1, 0, 0]]
    assert dataset.coding.inputs[0].centre == pytest.approx(0.2)


def test_proben1_with_real_outputs_is_regression(tmp_path):
    text = PROBEN1.replace("bool_out=3\nreal_out=0", "bool_out=0\nreal_out=3")
    assert load(write(tmp_path, text)).coding.target.names == ["3", "4", "5"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test_examples=1", "test_examples=1000000000", "declares 1,000,000,005 examples but has 6"),
        ("real_in=2", "real_in=1000000000", "line 8: there are 5 values"),
        ("real_in=2", "real_in=-2", "line 2: cannot use real_in=-2"),
        ("real_out=0\n", "", "lacks the Proben1 header line real_out"),
        ("0.7", "nan", "line 9: 'nan' is not a number"),
    ],
)
def test_a_bad_proben1_file_is_refused_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(write(tmp_path, PROBEN1.replace(old, new)))


def test_damaged_proben1_files_load_or_give_a_clear_error(tmp_path):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        start = rng.integers(len(PROBEN1))
        junk = rng.choice(["", "\n", " ", "=", "0", "9" * 1900, "1e308", "-", "x", "²", ",", "real_in=1\n"])
        try:
            dataset = load(write(tmp_path, PROBEN1[:start] + junk + PROBEN1[start + rng.integers(4) :]))
            assert np.isfinite(dataset.training.inputs).all()
        except InputError:
            refused += 1
    assert 100 < refused < 300


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (columns(), {"target": "size"}, "no column 'size'"),
        (columns(), {"task": "regression"}, "'a' is not a number"),
        (columns(), {"validation": 0.5, "test": 0.5}, "leave 0 of 60 rows"),
        (columns(), {"inputs": "kind"}, "also a target"),
        (columns(), {"ignore": "x,z"}, "no column to learn from"),
        (columns(w=[1.5] * 59 + ["1.5x"]), {}, "row 60, column 'w': '1.5x' is not a number"),
        ({"x": [1, 2, 4], "y": ["a"] * 3}, {}, "1 distinct values"),
        ((np.eye(3), [0, 1]), {}, "3 rows of inputs but 2 targets"),
        ((np.array([[1], [np.inf]]), [0, 1]), {}, "row 2, column '1': inf is not a finite number"),
        (([[1, 2], [3]], [0, 1]), {}, "differ in length"),
        (np.zeros((0, 3)), {}, r"shape \(0, 3\)"),
    ],
)
def test_bad_data_is_refused_with_the_cause(source, options, message):
    with pytest.raises(InputError, match=message):
        load(source, **options)


@pytest.mark.parametrize(
    ("name", "rows", "inputs", "outputs"),
    [
        ("uci/iris.csv", 150, 4, 3),
        ("uci/breast-cancer-wisconsin.csv", 699, 9, 1),
        ("uci/pima-indians-diabetes.csv", 768, 8, 1),
        ("uci/glass.data", 214, 9, 6),
        ("uci/ionosphere.csv", 351, 33, 1),
        ("uci/abalone.csv", 4177, 10, 1),
        ("proben1/building1.dt", 4208, 14, 3),
        ("proben1/glass1.dt", 214, 9, 6),
    ],
)
def test_public_files_have_their_published_sizes(data, name, rows, inputs, outputs):
    dataset = load(data / "mlp" / name)
    assert sum(map(len, dataset.sets.values())) == rows
    assert (dataset.coding.width, dataset.coding.target.width) == (inputs, outputs)


def test_generated_points_do_not_depend_on_the_last_bits_of_a_sine(monkeypatch):
    here, sine, cosine = Spirals().examples()[0], np.sin, np.cos
    monkeypatch.setattr(np, "sin", lambda angle: np.nextafter(sine(angle), 2))
    monkeypatch.setattr(np, "cos", lambda angle: np.nextafter(cosine(angle), -2))
    assert np.array_equal(Spirals().examples()[0], here)
