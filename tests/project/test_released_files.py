"""Files that version 0.1.0 wrote. They are never written again: every later version must open them."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as command
from heurx_stats import compare
from heurx_study import Study, run_study

PROBLEM = "partition.py:partition"


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("released") / "0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HEURX_INTERPRET", "1")
    with heurx.interpreted():
        yield


def printed(*arguments):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(("file", "problem"), [("tour-run.json", None), ("function-run.json", PROBLEM)])
def test_a_run_file_opens_whole_and_replays(file, problem):
    stored = json.loads(Path(file).read_text())
    opened = heurx.Result.load(file).to_dict(stored=True)
    assert all(opened[key] == value for key, value in stored.items() if key != "format_version")
    assert heurx.replay(file, problem=problem).solution == stored["solution"]


def test_a_saved_model_predicts_as_it_did():
    assert rows(printed("predict", "model.json", "rows.csv")) == rows(Path("predictions.csv").read_text())


def test_a_store_opens_whole_and_its_export_is_still_read():
    then = json.loads(Path("export.json").read_text())["runs"]
    now = json.loads(printed("study", "export", "store", "--format", "json"))["runs"]
    assert all(old.items() <= new.items() for old, new in zip(then, now, strict=True))
    with Study("store") as study:
        for run in study.runs():
            assert study.result(run).objective == study.trace(run)["best"][-1] == run.objective
    assert compare("export.csv").summary == compare("store").summary
    assert Path(printed("report", "store").strip()).exists()


def test_a_resume_makes_again_the_runs_that_were_filed_under_another_instance():
    with Study("store") as study:
        assert {run.objective for run in study.runs()} == {997}
    with run_study("study.toml", "store", problem=PROBLEM, workers=1) as study:
        assert {(run.instance, run.objective) for run in study.runs()} == {("even.txt", 0), ("odd.txt", 997)}
        assert study.set_aside() == 4
    with Study("store", launch=1) as study:
        assert [run.objective for run in study.runs()] == [997] * 8
