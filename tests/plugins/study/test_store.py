import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

import heurx
from heurx_study import StoreError, Study, count_runs, run_study
from study_support import install_toy, outcomes, saved, toy_study


def run(study, folder, **options):
    """How many runs were made."""
    tallies = []
    run_study(study, folder, workers=1, observer=tallies.append, **options).close()
    return tallies[-1].made


def rows(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        return connection.execute("SELECT * FROM runs JOIN details ON run = id").fetchall()


def test_a_stored_run_is_the_run_that_compose_makes_and_it_replays(tmp_path, cli):
    with run_study(toy_study({"search.sloth": [0, 0.5]}), tmp_path / "out", workers=1) as study:
        assert len(study.runs()) == 8
        for record in study.runs():
            variant, stored = study.variants[record.variant], study.result(record)
            composition = heurx.compose("toy", "unruly", record.instance, options=variant.options)
            direct = composition.run(max_evaluations=20, seed=record.seed)
            assert (record.objective, stored.solution) == (direct.objective, direct.solution)
            assert stored.composition == direct.composition
            assert stored.environment == direct.environment
            assert sorted(study.trace(record)["best"]) == sorted(direct.trace["best"])
            assert 0 <= record.seconds_to_near_best <= record.seconds_to_best <= record.seconds
            assert study.replay(record).solution == direct.solution
    replayed = json.loads(cli("study", "replay", tmp_path / "out", record.id, "--json").stdout)
    assert replayed["solution"] == direct.solution
    assert "no finished run 99" in cli("study", "replay", tmp_path / "out", 99, status=2).stderr


def test_only_what_is_missing_is_run_and_seeds_do_not_depend_on_order(tmp_path):
    assert run(toy_study(), tmp_path / "out") == 4
    before = outcomes(tmp_path / "out")
    assert len({seed for *_, seed in before}) == 4
    assert run(toy_study(), tmp_path / "out") == 0
    algorithms = {"hill-climbing": {}, "unruly": {}}
    larger = toy_study(instances=["random:8,seed={3..1}"], seeds=3, algorithms=algorithms)
    assert count_runs(larger, tmp_path / "out").stored == 4
    assert run(larger, tmp_path / "out") == 18 - 4
    assert before.items() <= outcomes(tmp_path / "out").items()
    assert count_runs(toy_study(seed=1), tmp_path / "out").stored == 0


def test_a_change_is_never_mixed_with_older_runs_and_overwrites_nothing(tmp_path, toy, cli):
    file, out = tmp_path / "a.txt", tmp_path / "out"
    file.write_text("5 3 8 1")
    study = toy_study(instances=[file], seeds=[7])
    assert run(study, out) == 1
    first = rows(out)
    changes = [
        lambda: file.write_text("5 3 8 2"),
        lambda: study["algorithms"]["unruly"]["options"].update({"search.sloth": 0.5}),
        lambda: study["budget"].update(max_evaluations=21),
        lambda: install_toy(toy, "1.1"),
        lambda: (toy / "heurx_toy.py").write_text((toy / "heurx_toy.py").read_text() + "# edited\n"),
    ]
    for count, change in enumerate(changes, 1):
        change()
        assert run(study, out) == 1
        with Study(out) as now:
            assert [(r.id, r.seed) for r in now.runs()] == [(count + 1, 7)]
            assert now.set_aside() == count
    assert rows(out)[:1] == first
    assert "heurx-toy changed" in cli("study", "status", out).stdout
    assert [r["run_id"] for r in json.loads(export(cli, out, "--format=json", "--launch=1"))["runs"]] == [1]
    assert "has changed" in cli("study", "replay", out, 1, status=2).stderr


def test_a_problem_in_a_local_file_is_part_of_the_code(tmp_path, cli):
    file, out = tmp_path / "mine.py", tmp_path / "out"
    file.write_text(
        "import heurx\nones = heurx.CostFunction(lambda bits: float(bits.sum()), heurx.Bits(9))\n"
    )
    study = {"seeds": 2, "budget": {"max_evaluations": 300}, "algorithms": {"hill-climbing": {}}}
    assert [run(study, out, problem=f"{file}:ones") for _ in range(2)] == [2, 0]
    replayed = cli("study", "replay", out, 1, "--problem", f"{file}:ones", "--json")
    assert json.loads(replayed.stdout)["solution"] == [0] * 9
    file.write_text(file.read_text() + "# edited\n")
    assert run(study, out, problem=f"{file}:ones") == 2


def export(cli, folder, *options):
    return cli("study", "export", folder, *options).stdout


def test_exports_keep_names_as_text_and_compare_reads_the_study(tmp_path, cli):
    names = ["=1+1", "<script>", "@a;=b", "-x", 'ação, "q"', "plain"]
    for number, name in enumerate(names):
        (tmp_path / f"{name}.txt").write_text(f"{number + 1} 50 9 70 23 14 88 31")
    study = toy_study({"search.sloth": [0, 1], "problem.negated": True}, instances=["*.txt"])
    cli("study", "run", saved(study, tmp_path / "s.toml"), "--output", tmp_path / "out", "--workers", 1)
    table = list(csv.DictReader(io.StringIO(export(cli, tmp_path / "out", "--format", "csv"))))
    assert {row["instance"] for row in table} == {"'=1+1", "<script>", "'@a;'=b", "'-x", *names[-2:]}
    runs = json.loads(export(cli, tmp_path / "out", "--format", "json"))["runs"]
    assert {row["instance"] for row in runs} == set(names)
    assert [float(row["objective"]) for row in table] == [row["objective"] for row in runs]
    assert {row["search.sloth"] for row in runs} == {0, 1}
    (pair,) = json.loads(cli("compare", tmp_path / "out", "--json").stdout)["pairs"]
    assert (pair["better"], pair["wilcoxon"]["p_value"]) == ("unruly[search.sloth=0]", 2 / 2**6)


def test_instances_of_one_name_or_one_content_stay_apart(tmp_path):
    for folder, content in (("a", "1 2 3"), ("b", "4 5 6"), ("c", "1 2 3")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.txt").write_text(content)
    with run_study(toy_study(instances=[tmp_path / "*" / "x.txt"]), tmp_path / "out", workers=1) as study:
        assert list(study.instances) == ["a/x.txt", "b/x.txt", "c/x.txt"]
        assert "c/x.txt has the same data" in study.findings[0].sentences[0]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 9", "format version 9"),
        ("PRAGMA application_id = 1", "another program"),
        ("UPDATE blocks SET plan = x'00'", "damaged"),
    ],
)
def test_a_foreign_or_damaged_store_is_refused(tmp_path, script, message):
    run(toy_study(), tmp_path)
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as connection:
        connection.executescript(script)
    with pytest.raises(StoreError, match=message):
        Study(tmp_path)


def test_a_file_that_is_no_store_is_left_alone(tmp_path, cli):
    assert "there is no study" in cli("study", "status", tmp_path, status=2).stderr
    (tmp_path / "study.sqlite").write_text("precious notes " * 100)
    with pytest.raises(StoreError, match="is no store"):
        run(toy_study(), tmp_path)
    assert (tmp_path / "study.sqlite").read_text() == "precious notes " * 100


def test_compare_takes_an_earlier_launch(tmp_path, cli):
    for sloth in 0.5, 1:
        run(toy_study({"search.sloth": [0, sloth]}), tmp_path)
    for launch, sloth in ([], 1), (["--launch", 1], 0.5):
        ranking = json.loads(cli("compare", tmp_path, "--json", *launch).stdout)["ranking"]
        assert f"unruly[search.sloth={sloth}]" in ranking
    assert "has no launch 3" in cli("compare", tmp_path, "--launch", 3, status=2).stderr
    cli("study", "export", tmp_path, "--output", tmp_path / "runs.csv")
    assert "only a study" in cli("compare", tmp_path / "runs.csv", "--launch", 1, status=2).stderr
