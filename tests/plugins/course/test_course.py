from collections import Counter

import attrs
import numpy as np
import pytest

import heurx
from heurx_course.scaling import ScalingPlanner
from heurx_course.syllabus import syllabus
from heurx_study import read_design, run_course


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    monkeypatch.setenv("HEURX_INTERPRET", "1")
    with heurx.interpreted():
        yield


@pytest.mark.parametrize(
    ("problem", "instances"), [("tsp", "uniform:{7..9}"), ("knapsack", "uncorrelated:{8..10}")]
)
def test_the_course_protocol_answers_its_questions_with_textbook_parts(tmp_path, problem, instances):
    with run_course(problem, tmp_path, [instances], seeds=1, effort=0.01, workers=1) as study:
        assert {run.status for run in study.runs(None)} == {"done"}
        studied = Counter(study.variants[run.variant].algorithm for run in study.runs("tuning"))
        assert studied == {"sa": 3 * 3 * 2, "tabu": 2 * 5, "ga": 4 * 4}
        stages = {run.variant: study.result(run).composition["stages"][0] for run in study.runs()}
        findings = {finding.title: finding for finding in study.findings}
        means = {name: np.mean([r.seconds for r in study.runs() if r.variant == name]) for name in stages}
    assert {variant.roles["preset"] for variant in study.variants.values()} == {"textbook"}
    starts = {name: stage["construction"][0]["name"] for name, stage in stages.items()}
    assert starts == {name: "grasp" if "grasp" in name else "random" for name in stages}
    assert len(stages) == 7
    assert stages["tabu"]["search"][0]["options"]["extras"] is False
    assert (stages["ga"]["crossover"][0]["name"], stages["ga"]["local-search"]) == ("one-point", [])
    assert len(findings["Annealing"].curves) == 3
    assert [len(findings[title].rows) for title in ("Annealing", "Tabu search", "Genetic algorithm")] == [
        18,
        10,
        16,
    ]
    everything = " ".join(sentence for finding in findings.values() for sentence in finding.sentences)
    assert (
        "cannot tell" in everything
        and "no effect" not in everything
        and "The most effective" not in everything
    )
    for title in "Annealing", "Tabu search", "Genetic algorithm":
        column = findings[title].header.index("Mean gap")
        best = min((row[column] for row in findings[title].rows), key=lambda gap: float(gap[:-1]))
        assert f": {best}" in findings[title].sentences[0]
    assert len(findings["Levels"].rows) == 3
    assert "per child" in " ".join(findings["Levels"].sentences)
    assert f"{min(means.values()):.3g} s a run" in findings["Which method is best"].sentences[1]


def course_planner(instances):
    return ScalingPlanner(read_design(syllabus("tsp", instances, 1)), None, effort=1)


def test_the_course_finds_its_levels_where_no_move_is_uphill(tmp_path, monkeypatch):
    monkeypatch.setattr("heurx_course.scaling._PROBE_ITERATIONS_PER_VALUE", 50)
    (tmp_path / "flat.csv").write_text("x,y\n" + "1,1\n" * 9)
    levels = course_planner([tmp_path / "flat.csv", "uniform:9"]).finding()
    assert all(float(final) > 0 for _, _, _, final, _ in levels.rows) and len(levels.rows) == 2


def test_the_course_takes_no_levels_from_an_interrupted_calibration(monkeypatch):
    run = heurx.Composition.run
    monkeypatch.setattr(
        heurx.Composition, "run", lambda *a, **k: attrs.evolve(run(*a, **k), stop_reason="interrupted")
    )
    with pytest.raises(KeyboardInterrupt):
        course_planner(["uniform:8", "uniform:9"])
