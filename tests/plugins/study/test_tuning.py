import json
import re
import tomllib
from collections import Counter

import numpy as np
import pytest

import heurx
from heurx_study import Study, cycles, tune
from study_support import outcomes, saved, toy_study

INSTANCES = ["random:{10,14,18,22,26},seed={1..2}"]


def poor(**changes):
    study = toy_study({"search.sloth": 0.97}, instances=INSTANCES, seeds=3, tuning={"trials": 16})
    return study | {"budget": {"max_evaluations": 60}} | changes


def test_from_a_poor_start_tuning_wins_on_instances_that_it_never_saw(tmp_path, cli):
    out = tmp_path / "out"
    printed = cli("tune", saved(poor(), tmp_path / "s.toml"), "--output", out, "--workers", 1).stdout
    assert "unruly (tuned) is better than unruly (start)" in printed
    with Study(out) as study:
        choosing, judging = ({run.instance for run in study.runs(phase)} for phase in ("tuning", "main"))
        assert (len(choosing), len(judging), choosing & judging) == (3, 7, set())
        assert sorted(study.instances[name].size for name in choosing) == [10, 18, 26]
        lengths = Counter(run.variant for run in study.runs("tuning"))
        assert (len(lengths), max(lengths.values())) == (16, 9)
        assert min(lengths.values()) < 9, "no trial was pruned"
        assert len({study.variants[name].roles.get("neighbourhood") for name in lengths}) > 1
        run = next(run for run in study.runs() if run.variant == "unruly (tuned)")
    options = "--instance", run.instance, "--seed", run.seed, "--max-evaluations", 60, "--json"
    assert (
        json.loads(cli("compose", "--config", out / "best.toml", *options).stdout)["objective"]
        == run.objective
    )
    assert json.loads(cli("compare", out, "--json").stdout)["pairs"][0]["wilcoxon"]["n"] == 7

    def interrupt(tally):
        if tally.made == 70:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(poor(), tmp_path / "again", workers=2, observer=interrupt)
    assert "has not reached its unseen instances" in cli("compare", tmp_path / "again", status=2).stderr
    tuned = tune(poor(), tmp_path / "again", workers=1)
    assert tuned.winners["unruly"].significantly_better
    assert outcomes(tmp_path / "again") == outcomes(out)
    assert tuned.file.read_text() == (out / "best.toml").read_text()


def test_lists_ranges_and_fixed_settings_bound_the_space(tmp_path):
    tuning = {"trials": 14, "seeds": 1, "fixed": ["construction", "search.choosy"]}
    tuning["ranges"] = {"unruly.sloth": [0.4, 0.5]}
    study = poor(tuning=tuning, algorithms={"unruly": {"neighbourhood": ["insert", "reverse"]}})
    tune(study, tmp_path, workers=1)
    with Study(tmp_path) as done:
        variants = done.variants.values()
    assert {variant.roles["neighbourhood"] for variant in variants} == {"insert", "reverse"}
    assert not any("construction" in variant.roles for variant in variants)
    sloths = [variant.options["search.sloth"] for variant in variants if variant.options]
    assert sloths
    assert all(0.4 <= sloth <= 0.5 for sloth in sloths)


@pytest.mark.parametrize("negated", [False, True])
def test_a_grid_takes_the_best_level_in_either_sense_and_never_one_that_fails(tmp_path, negated):
    options = {"search.sloth": [1, 0, 0.9], "search.mischief": ["none", "raise"]}
    algorithms = {"a/b": {"search": "unruly", "options": options}, "idle": {"search": "unruly"}}
    algorithms["idle"]["options"] = {"search.sloth": 1}
    study = poor(algorithms=algorithms, options={"problem.negated": negated}, seeds=1)
    tuned = tune(study, tmp_path, method="grid", workers=1)
    winner = {"problem.negated": negated, "search.sloth": 0, "search.mischief": "none"}
    assert (tuned.best, tuned.winners["a/b"].configuration["options"]) == ("a/b", winner)
    assert not tuned.winners["idle"].significantly_better
    assert tomllib.loads((tmp_path / "best-a_b.toml").read_text())["options"] == winner
    heurx.compose(**tuned.winners["a/b"].configuration, instance="random:5")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"instances": ["random:5", "random:5,seed=0"]}, "at least 2 different instances"),
        ({"budget": {"max_evaluations": [5, 50]}}, "a budget cannot be tuned"),
        ({"tuning": {"fixed": ["neighborhood"]}}, "did you mean 'neighbourhood'"),
        ({"tuning": {"ranges": {"unruly.slot": [0, 1]}}}, "did you mean 'sloth'"),
        ({"tuning": {"ranges": {"unruly.sloth": [-1, 1]}}}, "cannot be -1"),
        ({"tuning": {"share": 30}}, "share cannot be 30"),
    ],
)
def test_a_tuning_is_checked_before_it_starts(tmp_path, changes, message):
    with pytest.raises(heurx.InputError, match=re.escape(message)):
        tune(poor(**changes), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_walk_cycles_if_it_keeps_to_few_costs():
    best = np.full(200, 1.0)
    assert cycles({"current": np.tile([1.0, 2, 3, 2], 50), "best": best})
    assert not cycles({"current": np.random.default_rng(0).uniform(1, 9, 200), "best": best})


def test_a_preset_is_a_factor_that_tuning_keeps_and_a_study_says_what_ran(tmp_path, cli):
    algorithms = {"sa": {"preset": ["textbook", "default"]}}
    study = poor(algorithms=algorithms, problem="tsp", instances=["uniform:{9..11}"], seeds=1)
    cli("study", "run", saved(study, tmp_path / "s.toml"), "--output", tmp_path, "--workers", 1)
    with Study(tmp_path) as done:
        made = {run.variant: done.result(run).composition for run in done.runs()}
    assert [each["preset"] for each in made.values()] == ["textbook", "default"]
    for printed in cli("study", "status", tmp_path).stdout, cli("study", "export", tmp_path).stdout:
        assert all(each["method"] in printed for each in made.values())
    study |= {
        "algorithms": {"sa": {"preset": "textbook"}},
        "tuning": {"trials": 3, "fixed": ["neighbourhood"]},
    }
    tuned = tune(study, tmp_path / "tuned", workers=1)
    with Study(tmp_path / "tuned") as done:
        assert {done.result(run).composition["preset"] for run in done.runs(None)} == {"textbook"}
    assert tomllib.loads(tuned.file.read_text())["preset"] == "textbook"
