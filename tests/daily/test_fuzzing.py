"""Damaged input gives a result or a clear error, and never a traceback.

Tables, TSPLIB, the knapsack layouts, Proben1, models and studies are fuzzed beside their readers.
"""

import copy
import json
import random
from pathlib import Path

import pytest

import heurx
from heurx.options import options_of
from heurx.plugins import installed

SHORT = ["--max-evaluations", 20, "--seed", 1, "--quiet"]
SMALL = {"tsp": "uniform:6", "knapsack": "uncorrelated:6", "mlp-training": "spirals:12"}
PIECES = ["", "", *'0-\n ,:=.[]{"x²é\0', "nan", "inf", "1e308", "9" * 30, "9" * 5000, "[" * 2000]
VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    2**70,
    10**400,
    float("nan"),
    "",
    "x",
    "\0",
    "x" * 5000,
    [],
    [[]],
    {},
    [None],
]
WORDS = ["0", "-1", "1e-320", "1e18", "1e308", "nan", "", "x", "1,2"]


def damaged(text, count):
    rng = random.Random(text[:10])
    for _ in range(count):
        place = rng.randrange(len(text) + 1)
        yield text[:place] + rng.choice(PIECES) + text[place + rng.choice([0, 1, 4]) :]


def with_odd_values(document, count):
    rng = random.Random(1)
    for _ in range(count):
        owner = changed = copy.deepcopy(document)
        key = rng.choice([*owner, *["replay", "composition"] * 8])
        while owner[key] and isinstance(owner[key], dict | list) and rng.random() < 0.85:
            owner = owner[key]
            key = rng.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
        owner[key] = rng.choice(VALUES)
        yield json.dumps(changed)


@pytest.fixture
def refuses(command):
    def run(*arguments):
        done = command(*arguments)
        assert done.exit_code == 0 or (done.exit_code == 2 and "Error: " in done.stderr), done.stderr
        return done.exit_code == 2

    return run


def written(text):
    Path("damaged.json").write_text(text, "utf-8")
    return "damaged.json"


def compose(problem, search="sa"):
    return ["compose", "--problem", problem, "--instance", SMALL[problem], "--search", search, *SHORT]


@pytest.mark.parametrize("problem", SMALL)
def test_starts(refuses, problem):
    assert not refuses(*compose(problem), "--save-solution", "start.json", "--output", "run.json")
    run = json.loads(Path("run.json").read_text())
    starts = [*damaged(Path("start.json").read_text(), 50)]
    starts += [json.dumps(run | {"solution": odd}) for value in VALUES for odd in (value, [value] * 6)]
    assert sum(refuses(*compose(problem), "--start", written(start)) for start in starts) > 30


def test_run_files(refuses):
    assert not refuses(*compose("tsp"), "--output", "run.json")
    assert not refuses(*compose("tsp", "tabu"), "--output", "other.json")
    text, refused = Path("run.json").read_text(), 0
    for changed in [*damaged(text, 40), *with_odd_values(json.loads(text), 150)]:
        refused += refuses("replay", written(changed), "--quiet")
        refuses("compare", "damaged.json", "other.json")
    assert 50 < refused < 190


def test_config_files(refuses):
    clean = (
        'problem = "tsp"\nsearch = "sa"\nneighbourhood = "two-opt:2,or-opt"\n[options]\ncooling.rate = 0.5\n'
    )
    arguments = ["compose", "--instance", "uniform:6", *SHORT, "--config"]
    deep = (
        f"a = {'[' * 2000}",
        f"a = {'9' * 5000}",
        "[options]\nproblem = 1",
        "[options]\ncooling.rate = 2020-01-01",
    )
    assert 60 < sum(refuses(*arguments, written(text)) for text in [*damaged(clean, 120), *deep]) < 124


@pytest.mark.parametrize(
    ("flag", "clean"),
    [
        ("--instance", "clustered:6,seed=3,clusters=2"),
        ("--search", "sa:0.7,tabu:0.3"),
        ("--neighbourhood", "two-opt:1,or-opt:1"),
        ("--set", "cooling.rate=0.5"),
        ("--problem", "own.py:tsp"),
        ("--start", "folder/start.tour"),
    ],
)
def test_the_little_languages(refuses, flag, clean):
    # No shell can pass a zero byte.
    texts = [text.replace("\0", "") for text in damaged(clean, 50)]
    assert sum(refuses(*compose("tsp"), flag, text) for text in texts) > 20


def settings(problem, search):
    """Every option of the problem, and of each component that it runs with by default."""
    composition = heurx.compose(problem, search, SMALL[problem])
    with heurx.interpreted():
        (stage,) = composition.run(max_evaluations=5, seed=1).composition["stages"]
    stage.pop("share")
    yield from (f"problem.{name}" for name in options_of(type(composition.loaded.problem)) if search == "sa")
    yield from (f"{m['name']}.{name}" for members in stage.values() for m in members for name in m["options"])


@pytest.mark.parametrize(
    ("problem", "search"),
    [
        (problem, found.entry.name)
        for problem in SMALL
        for found in installed().entries("heurx_searches")
        # That plugin's searches are for real numbers.
        if problem == "mlp-training" or found.plugin.distribution != "heurx-cma-es"
    ],
)
def test_the_values_of_options(refuses, problem, search):
    trials = [f"{setting}={word}" for setting in settings(problem, search) for word in WORDS]
    chosen = random.Random(1).sample(trials, min(15, len(trials)))
    assert sum(refuses(*compose(problem, search), "--set", trial) for trial in chosen) > 0


def test_a_whole_number_beyond_64_bits_is_refused(refuses):
    assert refuses(*compose("tsp"), "--set", "sa.iterations_per_temperature=1e19")


def test_qaplib():
    from heurx_qap.problem import Qap

    refused = 0
    for text in damaged("2\n0 1\n2 0\n0 3\n4 0\n", 200):
        try:
            assert Qap().load(written(text)).flows.shape == (2, 2)
        except heurx.InputError:
            refused += 1
    assert 100 < refused < 200
