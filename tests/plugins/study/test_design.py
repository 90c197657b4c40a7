import random
import re

import pytest

from heurx import HeurxError, InputError
from heurx_study import count_runs, run_study
from heurx_study.design.reading import read_design
from study_support import saved, toy_study

TEXT = """# Comparação
problem = "toy"
instances = ["data/*.txt", "data/a2.txt", "random:{5,6}"]
seeds = 3
[budget]
max_evaluations = 1_000
[algorithms."lição"]
search = "unruly"
neighbourhood = ["swap", "insert"]
options = { "search.sloth" = [0.1, 0.2, 0.3], search.pause = 0 }
[algorithms.hill-climbing]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    for number in (10, 2):
        (tmp_path / "data" / f"a{number}.txt").write_text(f"3 1 {number}")
    (tmp_path / "study.toml").write_text(TEXT, encoding="utf-8")
    return tmp_path / "study.toml"


def test_factors_are_crossed_and_paths_are_relative_to_the_file(file, cli):
    design = read_design(file)
    assert [source.location.split("/")[-1] for source in design.sources] == [
        *("a2.txt", "a10.txt", "random:5", "random:6")
    ]
    assert design.variants[1].name == "lição[neighbourhood=swap search.sloth=0.2]"
    assert design.variants[1].options == {"search.sloth": 0.2, "search.pause": 0}
    assert cli("study", "run", file, "--dry-run", "--output", file.parent / "out").stdout.startswith(
        "84 runs"
    )
    assert not (file.parent / "out").exists()


def test_one_factor_at_a_time_varies_from_the_first_levels(file):
    file.write_text('design = "one-at-a-time"\n' + TEXT, encoding="utf-8")
    levels = [tuple(variant.levels.values()) for variant in read_design(file).variants]
    assert levels == [("swap", 0.1), ("insert", 0.1), ("swap", 0.2), ("swap", 0.3), ()]


def test_an_algorithms_budget_replaces_the_studys_and_may_be_a_factor():
    algorithms = {"unruly": {"budget": {"max_stall": [5, 9]}}, "hill-climbing": {}}
    budgets = [variant.budget for variant in read_design(toy_study(algorithms=algorithms)).variants]
    assert budgets == [{"max_stall": 5}, {"max_stall": 9}, {"max_evaluations": 20}]


def test_an_instance_may_have_levels_of_the_problems_options():
    study = toy_study(instances=[{"source": "random:5", "options": {"negated": [False, True]}}])
    assert count_runs(study).instances == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(file, encoding):
    clean = read_design(file)
    text = TEXT.replace("seeds", "Seeds").replace("max_evaluations", "Max-Evaluations")
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    design = read_design(file)
    assert (design.variants, design.sources, design.offsets) == (clean.variants, clean.sources, clean.offsets)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (toy_study(seed_count=3), "no key 'seed_count'"),
        (toy_study(seeds=0), "seeds cannot be 0"),
        (toy_study(seeds=[1, 1]), "lists 1 twice"),
        (toy_study(problem="evil.py:Problem"), "a data file may not run"),
        (toy_study(instances=["missing/*.txt"]), "no file matches"),
        (toy_study(instances=["random:1"]), "size cannot be '1'"),
        (toy_study(instances=["random:{1..1000000000}"]), "more than 100,000 instances"),
        (toy_study(seeds=2_000_000), "4,000,000 runs"),
        (toy_study({f"search.o{n}": list(range(10)) for n in range(30)}), "variants, and the limit"),
        (toy_study(budget={"target": 3}), "would never end"),
        (toy_study(budget={"time_limit": -1}), "time_limit cannot be -1"),
        (toy_study({"search.sloth": [0.5, -1]}), "unruly[search.sloth=-1] on random:8,seed=1"),
        (toy_study({"search.slot": 1}), "did you mean 'sloth'"),
        (toy_study({"sloth": 1}), "names no role"),
        (toy_study({"search.sloth": []}), "no levels"),
        (toy_study({"search.sloth": [0, 9, 0, 95]}), "decimals take a point"),
        (toy_study({"search.choosy": [False, True]}), "too choosy"),
        (toy_study(algorithms={"unruly": {}, "last": {"search": "unrulyy"}}), "no search 'unrulyy'"),
        (toy_study(format_version=2), "format version is 2"),
    ],
)
def test_the_whole_file_is_checked_before_anything_is_written(study, message, tmp_path):
    with pytest.raises(InputError, match=re.escape(message)):
        run_study(study, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_bad_toml_names_the_line(file, cli):
    file.write_text(TEXT.replace('"toy"', "“toy”"), encoding="utf-8")
    assert "line 2" in cli("study", "run", file, "--dry-run", status=2).stderr


def test_damaged_studies_give_only_clear_errors(file):
    rng, refused = random.Random(1), 0
    odd = [
        [],
        {},
        -1,
        1e400,
        "",
        "\0",
        "{",
        "**/*.tsp",
        True,
        [[]],
        [{}],
        {"a": {"b": {}}},
        "a" * 5000,
        2**63,
        [1, "a"],
    ]
    for _ in range(400):
        study = toy_study({"search.sloth": 0.5}, tuning={"ranges": {"search.sloth": [0, 1]}}, timeout=5)
        study["instances"] = [{"source": "random:5", "group": "g", "options": {"negated": True}}]
        owner, key = study, rng.choice(list(study))
        while isinstance(owner[key], dict | list) and rng.random() < 0.7:
            owner = owner[key]
            key = rng.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
        owner[key] = rng.choice(odd)
        try:
            count_runs(saved(study, file))
        except HeurxError:
            refused += 1
    assert refused > 300
