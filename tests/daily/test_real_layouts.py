"""Small files in the layouts that people keep: each gives the right answer, or names the option that does."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import heurx
import heurx_stats
from heurx.errors import InputError
from heurx_mlp_training import MlpTraining

INPUTS = Path(__file__).parents[1] / "inputs"
OPTIMA = {"matrix": 172, "points": 140, "dimension": 140, "knap": 220}
NEEDED = {
    "matrix_minus_one.csv": {"no_road": -1},
    "knap_capacity_first.txt": {"layout": "profit-first"},
    "knap_two_rows.txt": {"layout": "profit-first"},
    "knap_no_header.csv": {"capacity": 50, "layout": "profit-first"},
    "knap_pieces.csv": {"ignore": "pieces", "capacity": 50},
    "knap_price.csv": {"capacity": 50},
    "knap_value_per_kg.csv": {"capacity": 50},
}


def solved(problem, source, **options):
    settings = {f"problem.{name}": value for name, value in options.items()}
    evaluations = 3000 if problem == "knapsack" else 500
    with heurx.interpreted():
        return heurx.compose(problem, "tabu", source, options=settings).run(
            max_evaluations=evaluations, seed=1
        )


def files(*kinds):
    return sorted(path.name for kind in kinds for path in INPUTS.glob(f"{kind}_*"))


@pytest.mark.parametrize("name", files(*OPTIMA))
def test_instances(name):
    kind, options = name.partition("_")[0], {}
    problem = "knapsack" if kind == "knap" else "tsp"
    for option, value in NEEDED.get(name, {}).items():
        with pytest.raises(InputError, match=f"problem.{option}="):
            solved(problem, INPUTS / name, **options)
        options[option] = value
    result = solved(problem, INPUTS / name, **options)
    assert (result.objective, result.feasible) == (OPTIMA[kind], True)
    assert name.endswith(".tsp") or result.composition["instance"]["details"]["read_as"]


@pytest.mark.parametrize("name", files("results"))
def test_results(name):
    options, expected = {}, ("sa", ("sa", "ga"))
    if name == "results_jmetal.csv":
        options, expected = {"objective": "IndicatorValue"}, ("good", ("good", "poor"))
    elif name == "results_rank_rows.csv":
        expected = (None, ("sa", "ga"))
    elif name == "results_classifier_name.csv":
        with pytest.raises(InputError, match="--maximize"):
            heurx_stats.compare(INPUTS / name)
        options, expected = {"maximize": True}, ("svm", ("svm", "knn"))
    found = heurx_stats.compare(INPUTS / name, **options)
    assert (found.winner, found.scores.algorithms) == expected
    assert found.scores.runs.max() == 1 and all(name[0] == "f" for name in found.scores.instances)


def test_frames_and_arrays():
    frame = pd.read_csv(INPUTS / "matrix_named.csv", index_col=0)
    matrix = frame.to_numpy()
    edges = pd.DataFrame(
        [(i, j, matrix[i, j]) for i in range(5) for j in range(i)], columns=["from", "to", "km"]
    )
    gaps = matrix.copy()
    gaps[0, 2] = gaps[2, 0] = 0
    for source in frame[list("CAEBD")], edges, np.tril(matrix), np.ma.masked_equal(gaps, 0):
        assert solved("tsp", source).objective == 172
    assert sorted(solved("tsp", frame).solution) == list("ABCDE")
    stops = pd.DataFrame({"stop": [100, 200, 300, 400], "east": [0, 30, 30, 0], "north": [0, 0, 40, 40]})
    assert (solved("tsp", stops).objective, sorted(solved("tsp", stops).solution)) == (
        140,
        [100, 200, 300, 400],
    )
    degrees = pd.DataFrame({"latitude_deg": [60, 60, 70, 70], "longitude_deg": [0, 10, 10, 0]})
    assert solved("tsp", degrees).objective == pytest.approx(3159, abs=1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["#REF!", "#REF!"], "row 4, column 'x': '#REF!' is not a number"),
        (["=A2+1", "=B2"], "cell A4.*formula"),
    ],
)
def test_a_row_of_errors_or_bare_formulas_does_not_vanish(tmp_path, row, message):
    book = openpyxl.Workbook()
    for name, middle in ("broken", row), ("whole", [30, 40]):
        sheet = book.create_sheet(name)
        for cells in ["x", "y"], [0, 0], [30, 0], middle, [0, 40]:
            sheet.append(cells)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=message):
        solved("tsp", tmp_path / "t.xlsx", sheet="broken")
    assert solved("tsp", tmp_path / "t.xlsx", sheet="whole").objective == 140


def test_a_last_column_of_names_is_no_target():
    with pytest.raises(InputError, match=r"target column '3' .* holds a different name in each row"):
        MlpTraining().load(INPUTS / "train_name_last.csv")


def test_copies_of_a_row_stay_on_one_side_of_the_split():
    rng = np.random.default_rng(0)
    original = rng.permutation(np.arange(100).repeat(rng.integers(1, 5, 100)))
    frame = pd.DataFrame(
        {"a": rng.random(100), "b": rng.choice(list("xyz"), 100), "class": rng.choice(2, 100)}
    )
    frame = frame.iloc[original].assign(id=range(len(original)), who=[f"p{k}" for k in range(len(original))])
    sets = [set(original[batch.rows]) for batch in MlpTraining().load(frame).dataset.sets.values()]
    assert [len(rows) for rows in sets] == [60, 20, 20] and len(set.union(*sets)) == 100


def test_one_hot_targets_are_classes():
    inputs = np.random.default_rng(1).normal(size=(30, 2))
    classes = np.digitize(inputs[:, 0], [-0.5, 0.5])
    plain, one_hot = (
        MlpTraining(task="classification").load((inputs, y)) for y in (classes, np.eye(3)[classes])
    )
    assert one_hot.details()["task"] == "classification"
    np.testing.assert_array_equal(one_hot.dataset.training.targets, plain.dataset.training.targets)
    dummies = pd.get_dummies(np.take(["low", "mid", "top"], classes))
    named = MlpTraining(task="classification").load((pd.DataFrame(inputs, columns=["a", "b"]), dummies))
    assert named.dataset.coding.target.labels == ("low", "mid", "top")
    with pytest.raises(InputError, match="not one-hot"):
        MlpTraining(task="classification").load((inputs, np.ones((30, 2))))
