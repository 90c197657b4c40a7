import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

from heurx import InputError
from heurx_mlp_training import MlpTraining, load_model, save_model
from heurx_mlp_training.command import predict

RNG = np.random.default_rng(0)
TABLE = {
    "id": list(range(60)),
    "size": ["?", *RNG.normal(50, 9, 59).round(1)],
    "colour": RNG.choice(["red", "blue", "?"], 60).tolist(),
    "depth": RNG.normal(size=60).round(2).tolist(),
    "kind": ["maçã", "=A1", "pear"] * 20,
}


def write(path, names, header=True, rows=slice(None)):
    lines = [names] * header + [*zip(*(TABLE[name][rows] for name in names), strict=True)]
    path.write_text("\n".join(",".join(map(str, line)) for line in lines), encoding="utf-8")
    return path


def random_model(source=TABLE, **options):
    instance = MlpTraining(**options).load(source)
    return instance.model(np.random.default_rng(1).normal(size=instance.encoding.size))


@pytest.fixture
def saved(tmp_path):
    save_model(random_model(), tmp_path / "model.json")
    return tmp_path / "model.json"


def run(*arguments):
    return CliRunner().invoke(predict, list(map(str, arguments)), catch_exceptions=False)


def test_the_file_alone_is_enough_to_predict(saved):
    stored = json.loads(saved.read_text())
    size, colour, depth = stored["coding"]["inputs"]
    flags = [
        (value == "red") - share for value, share in zip(colour["values"], colour["shares"], strict=True)
    ]
    inputs = [0, *flags, (0.7 - depth["centre"]) / depth["scale"], 1]
    logits = np.dot(stored["layers"][1], [*np.tanh(np.dot(stored["layers"][0], inputs)), 1])
    model, row = load_model(saved), {"size": [None], "colour": ["red"], "depth": [0.7]}
    assert size["name"] == "size"
    assert model.probabilities(row)[0] == pytest.approx(np.exp(logits) / np.exp(logits).sum())
    assert model.predict(row)[0] == model.labels[logits.argmax()]


@pytest.mark.parametrize("options", [{}, {"target": "depth"}, {"target": "depth,size", "hidden": (3, 2)}])
def test_a_saved_model_predicts_exactly_as_before(tmp_path, options):
    model = random_model(**options)
    save_model(model, tmp_path / "model.json")
    assert (load_model(tmp_path / "model.json").predict(TABLE) == model.predict(TABLE)).all()


@pytest.mark.parametrize("rows", [slice(None), slice(1), slice(3, 4)])
@pytest.mark.parametrize(
    ("names", "header"),
    [
        (["depth", "kind", "colour", "size"], True),
        (list(TABLE), False),
        (["id", "size", "colour", "depth"], False),
        (["size", "colour", "depth"], False),
    ],
)
def test_columns_are_found_by_name_or_by_place(saved, tmp_path, names, header, rows):
    model = load_model(saved)
    found = model.probabilities(write(tmp_path / "new.csv", names, header, rows))
    assert found == pytest.approx(model.probabilities(TABLE)[rows])


def test_an_unseen_category_is_none_of_the_known_and_an_unseen_class_is_an_error():
    model, rows = random_model(), {"size": [1, 1], "colour": ["green", "pink"], "depth": [0, 0]}
    first, second = model.predict(rows)
    assert first == second
    assert model.error({**rows, "kind": [first, "plum"]}) == 50
    assert model.error(rows) is None


def test_regression_answers_in_the_targets_units():
    model = random_model(target="size")
    errors = model.predict(TABLE)[1:] - TABLE["size"][1:]
    assert model.error(TABLE) == pytest.approx(np.sqrt(np.mean(errors**2)))
    with pytest.raises(InputError, match="no classes"):
        model.probabilities(TABLE)


@pytest.mark.parametrize("options", [{"loss": "squared-error"}, {"output": "step"}, {"output": "sigmoid"}])
@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_agree_with_predictions(options, classes):
    inputs = np.random.default_rng(0).normal(size=(60, 3))
    model = random_model((inputs, np.arange(60) % classes), **options)
    shares = model.probabilities(inputs)
    assert shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1)
    assert (shares.argmax(axis=1) == model.predict(inputs)).all()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"size": [1], "depth": [2]}, "no column 'colour'"),
        (np.zeros((2, 2)), "has 2 columns, and training had 5"),
        ({"size": ["tall"], "colour": ["red"], "depth": [2]}, "column 'size': 'tall' is not a number"),
    ],
)
def test_rows_that_do_not_fit_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        random_model().predict(rows)


def test_the_command_writes_csv_whose_labels_stay_text(saved, tmp_path):
    result, expected = run(saved, write(tmp_path / "new.csv", list(TABLE))), load_model(saved).predict(TABLE)
    assert "=A1" in expected
    assert result.stdout.splitlines() == ["prediction", *(label.replace("=", "'=") for label in expected)]
    assert result.stderr == f"error_percent: {100 * np.mean(expected != TABLE['kind']):.6g}\n"


def test_the_command_writes_json_and_files(saved, tmp_path):
    rows, output = write(tmp_path / "new.csv", ["size", "colour", "depth"]), tmp_path / "out.json"
    assert run(saved, rows, "--json", "--probabilities", "--output", output).stdout == ""
    report = json.loads(output.read_text())
    assert report["probabilities"] == load_model(saved).probabilities(TABLE).tolist()
    assert (report["labels"], report["error_percent"]) == (["=A1", "maçã", "pear"], None)
    with pytest.raises(InputError, match="would overwrite"):
        run(saved, rows, "--output", rows)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ('"heurx-mlp-model"', '"heurx-run"', "not a model file"),
        ('"tanh"', '"swish"', "damaged"),
        ("[5, 16, 3]", "[5, 1000000000, 3]", "layers do not have the sizes"),
        ('"scale": ', '"scale": -', "column 'size' is unusable"),
        ('"centre": ', '"centre": NaN, "was": ', "NaN is not a finite number"),
        ('"layers"', '"weights"', "lacks 'layers'"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(saved, old, new, message):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_model(saved)


def test_a_pickle_is_no_model(saved):
    saved.write_bytes(pickle.dumps({"format": "heurx-mlp-model", "version": 1}, protocol=0))
    with pytest.raises(InputError, match="not a model file"):
        load_model(saved)


@pytest.mark.parametrize("target", ["kind", "depth"])
def test_any_value_in_a_model_file_gives_predictions_or_a_clear_error(saved, target):
    save_model(random_model(target=target, hidden=(1,)), saved)
    text, rng, refused = saved.read_text(), np.random.default_rng(0), 0
    junk = [None, [], {}, "", "x", "nan", -1, 0, 10**400, [[1]], [None], {"name": "id"}, True]
    for _ in range(400):
        parent = stored = json.loads(text)
        while True:
            key = rng.choice(list(parent)) if isinstance(parent, dict) else rng.integers(len(parent))
            if not isinstance(parent[key], dict | list) or rng.random() < 0.2:
                break
            parent = parent[key]
        parent[key] = junk[rng.integers(len(junk))]
        saved.write_text(json.dumps(stored))
        try:
            assert len(load_model(saved).predict(TABLE)) == 60
        except InputError:
            refused += 1
    assert 200 < refused < 400
