import json

import numpy as np
import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as command
from heurx_mlp_training import MlpTraining, load_model

XOR = ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def train(source=None, search="sa", evaluations=30_000, seed=1, start=None, **options):
    composition = heurx.compose(MlpTraining(**options), search, source)
    return composition.instance, composition.run(max_evaluations=evaluations, seed=seed, start=start)


def noisy(rows=100):
    """Few rows, many useless columns and some wrong labels: easy to overfit."""
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(rows, 10))
    return inputs, (inputs[:, 0] + rng.normal(size=rows) > 0).astype(int)


@pytest.mark.parametrize("search", ["hill-climbing", "sa", "tabu", "ga", "grasp", "ils"])
def test_every_search_learns_the_built_in_spirals_with_its_defaults(search):
    _, result = train(search=search, evaluations=40_000)
    assert result.metrics["test_error_percent"] < 8  # A straight line gets half of them wrong.


def test_auto_anneals():
    assert train(search="auto", evaluations=10)[1].composition["search"] == "sa"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"activation": "step"},
        {"activation": "step", "output": "step", "hidden": 2},
        {"activation": "step", "loss": "classification-error", "hidden": 2},
        {"activation": "sigmoid", "output": "sigmoid", "hidden": 4},
    ],
    ids=str,
)
def test_xor_is_learnt_also_by_step_units(options, seed):
    instance, result = train(XOR, seed=seed, evaluations=100_000, **options)
    assert instance.model(result.solution).predict(XOR[0]).tolist() == XOR[1]
    assert (result.metrics["training_error_percent"], result.metrics["test_error_percent"]) == (0, None)


@pytest.mark.parametrize("output", ["linear", "step"])
def test_step_units_learn_iris(output):
    iris = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    runs = [
        train(iris, evaluations=300_000, seed=seed, activation="step", output=output)[1] for seed in range(3)
    ]
    assert np.mean([run.metrics["training_error_percent"] for run in runs]) < 5
    assert np.mean([run.metrics["test_error_percent"] for run in runs]) < 12


def test_without_hidden_units_regression_reaches_least_squares():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(50, 3)) * [1, 100, 0.01]
    targets = inputs @ [[3, 1], [0.02, 0], [50, -70]] + rng.normal(500, 1, (50, 2))
    options = {"hidden": (), "weight_decay": 0, "validation": 0, "test": 0}
    instance, result = train((inputs, targets), "hill-climbing", **options)
    design = np.column_stack([inputs, np.ones(50)])
    fitted = design @ np.linalg.lstsq(design, targets)[0]
    assert instance.model(result.solution).predict(inputs) == pytest.approx(fitted, abs=0.01)
    assert result.metrics["training_rmse"] == pytest.approx(
        np.sqrt(np.mean((fitted - targets) ** 2)), rel=1e-4
    )


def test_validation_returns_the_network_from_before_overfitting():
    instance, early = train(noisy(), weight_decay=0)
    _, late = train(noisy(), weight_decay=0, early_stopping=False)
    curve, validation = early.metrics["learning_curve"], instance.dataset.validation
    outputs = instance.network.outputs(np.array(early.solution), validation.inputs)
    loss = instance.network.row_losses(outputs, validation.targets).mean()
    assert loss == pytest.approx(min(curve["validation"]), rel=1e-3)
    assert loss < curve["validation"][-1] / 2
    assert curve["returned_at"] == curve["evaluations"][np.argmin(curve["validation"])]
    assert late.objective < early.objective / 10


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_test_rows_influence_nothing(task):
    inputs, targets = noisy()
    instance, before = train((inputs, targets), task=task)
    rows = instance.dataset.test.rows
    inputs[rows] = 1000 - inputs[rows]
    if task == "regression":  # A class decides which set its row goes to; a quantity does not.
        targets[rows] = 99
    _, after = train((inputs, targets), task=task)
    assert after.solution == before.solution
    changed = [name for name in before.metrics if before.metrics[name] != after.metrics[name]]
    assert changed == [f"test_{instance.model(before.solution).error_name}"]


def test_a_class_that_only_held_out_rows_have_is_an_error_in_them(tmp_path):
    header = "bool_in=1\nreal_in=0\nbool_out=3\nreal_out=0\n"
    header += "training_examples=4\nvalidation_examples=2\ntest_examples=1\n"
    (tmp_path / "rare.dt").write_text(header + "0 1 0 0\n1 0 1 0\n" * 2 + "0 1 0 0\n1 0 0 1\n1 0 0 1\n")
    metrics = train(tmp_path / "rare.dt")[1].metrics
    assert [metrics[f"{name}_error_percent"] for name in ("training", "validation", "test")] == [0, 50, 100]


def test_a_start_is_never_made_worse():
    _, first = train(noisy())
    assert train(noisy(), start=first, evaluations=500, seed=2)[1].objective <= first.objective


def test_the_command_line_trains_saves_predicts_plots_and_resumes(tmp_path, monkeypatch):
    def heurx_says(line):
        result = CliRunner().invoke(command, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    monkeypatch.chdir(tmp_path)
    inputs, labels = noisy()
    rows = [
        f"{n},{x:.2f},{'?' if n % 9 == 0 else n % 4},7,{'ab'[n % 2]}," for n, x in enumerate(inputs[:, 0])
    ]
    (tmp_path / "d.csv").write_text("\n".join(rows[n] + ("no", "yes")[labels[n]] for n in np.argsort(labels)))
    compose = "compose --problem mlp-training --instance d.csv --seed 1 --json --max-evaluations"
    run = heurx_says(f"{compose} 20000 --save-solution m.json --plot curve.svg")
    predicted = np.array(heurx_says("predict m.json d.csv --json")["predictions"])
    wrong = (predicted == "yes") != np.sort(labels)
    for name, batch in MlpTraining().load("d.csv").dataset.sets.items():
        assert run["metrics"][f"{name}_error_percent"] == pytest.approx(100 * wrong[batch.rows].mean())
    assert wrong.mean() < 0.35
    assert [item.name for item in load_model("m.json").coding.inputs] == ["2", "3", "5"]
    assert "network returned" in (tmp_path / "curve.svg").read_text()
    assert heurx_says(f"{compose} 1 --start m.json")["solution"] == run["solution"]
    with pytest.raises(heurx.InputError, match="trained on other rows"):
        train("d.csv", start="m.json", split_seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": (10**9,)}, "the limit is 1,000,000"),
        ({"hidden": (1,) * 200}, "the limit is 100"),
        ({"hidden": (150_000,)}, "rows times units"),
        ({"hidden": (0,)}, "hidden cannot be"),
        ({"loss": "cross-entropy", "output": "step"}, "its own softmax"),
        ({"loss": "cross-entropy", "task": "regression"}, "regression takes squared-error"),
    ],
)
def test_an_impossible_network_is_refused(options, message):
    with pytest.raises(heurx.InputError, match=message):
        MlpTraining(**options).load(None)


@pytest.mark.parametrize(
    ("name", "metric", "limit"),
    [
        ("iris.csv", "validation_error_percent", 10),
        ("breast-cancer-wisconsin.csv", "validation_error_percent", 6),
        ("glass.data", "validation_error_percent", 45),
        ("ionosphere.csv", "validation_error_percent", 15),
        ("abalone.csv", "validation_rmse", 2.4),
    ],
)
def test_public_files_train_as_they_are(data, name, metric, limit):
    assert train(data / "mlp/uci" / name, evaluations=50_000)[1].metrics[metric] <= limit
