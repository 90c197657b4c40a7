"""What the report says first, and what it does with studies that went wrong."""

import random

import pytest

from heurx import InputError

NAMES = [f"i{n}" for n in range(8)]


def test_an_even_study_gets_a_winner_and_no_caution(store, run, outline):
    page = outline(store(lambda i, v, s: run(100 + i + 5 * v, seconds=1 - v / 10), NAMES, ["a", "b"], 2))
    assert next(iter(page.sections)) == "Verdict"
    assert page.sections["Verdict"][0].text.startswith("a is better than b on these 8 instances")
    assert "Smallest mean gap: a, at 0%. Quickest: b, at 900 ms a run." in page.text("Verdict")
    assert not [block for block in page.blocks if getattr(block, "tone", "") == "caution"]


def test_unequal_budgets_times_and_machines(store, run, outline, variant):
    def outcome(i, v, s):
        return run(100, seconds=1 + v, environment={"processor": f"cpu {v}", "versions": {}})

    variants = [variant("a"), variant("b", budget={"time_limit": 2})]
    verdict = outline(store(outcome, NAMES, variants)).text("Verdict")
    assert "The budgets are unequal: a had max_evaluations = 1,000; b had time_limit = 2." in verdict
    assert "b took 2 s a run, and a took 1 s" in verdict
    assert "2 kinds of processor" in verdict
    assert "despite the same limits" in outline(store(outcome, NAMES, ["a", "b"])).text("Verdict")


def test_troubles_are_said_in_words(store, run, outline):
    shapes = [[200] + [100] * 99, list(range(300, 200, -1))]
    verdict = outline(store(lambda i, v, s: run(shapes[v]), NAMES, ["cold", "slow"])).text("Verdict")
    assert "Froze early: cold (8 of 8 runs)." in verdict
    assert "Still improving: slow (8 of 8 runs)." in verdict


def test_cycling_is_said_of_the_search_with_a_tabu_memory(store, run, outline):
    plain = run([200] + [100] * 199)
    trace = plain.trace | {"current": [200, 100, *random.Random(1).choices([101, 102], k=198)]}
    stages = [{"share": 1, "tabu-memory": [{"name": "attributes", "options": {}}]}]
    runs = [run(100, trace=trace), run(100, trace=trace, composition=plain.composition | {"stages": stages})]
    verdict = outline(store(lambda i, v, s: runs[v], NAMES, ["warm", "short"])).text("Verdict")
    assert "Cycled: short (8 of 8 runs)." in verdict
    assert "Stalled: warm (8 of 8 runs)." in verdict


def test_failing_on_the_hard_instance_does_not_pay(store, run, outline):
    def outcome(i, v, s):
        if v == 2 or (i, v) == (0, 1):
            return "out of memory" if s else run(1, feasible=False)
        return run(900 if i == 0 else 100 + v, reference=100)

    page = outline(store(outcome, NAMES, ["a", "b", "c"], 2))
    verdict = page.text("Verdict")
    assert "where all have a result: a, at 0%" in verdict
    assert "Not compared, for want of any feasible result: c." in verdict
    assert "9 runs failed and 9 ended infeasible" in verdict
    assert "The tests leave out 1 instance" in verdict
    assert page.row("Failed and infeasible runs", "c", "failed", "out of memory")["Runs"] == "8"
    assert page.row("Failed and infeasible runs", "b", "infeasible")["Instances"] == "i0"


@pytest.mark.parametrize(
    ("made", "headline"),
    [
        (lambda i, v: None, "No run that judges the algorithms has been made yet"),
        (lambda i, v: "broken", "No run has given a feasible result"),
        (lambda i, v: 100 if v else None, "Only b has results"),
        (lambda i, v: 100 if i % 2 == v else None, "The tests cannot be made"),
    ],
)
def test_nothing_to_compare(store, run, outline, made, headline):
    page = outline(store(lambda i, v, s: run(100) if made(i, v) == 100 else made(i, v), NAMES, ["a", "b"]))
    assert page.text("Verdict").startswith(headline)
    assert ("unfinished" in page.text("Verdict")) == (made(1, 0) is None)
    assert "Tests" not in page.sections


def test_tuning_runs_judge_nothing(store, run, outline, variant):
    variants = [variant(name, "sa", rate=rate) for rate, name in enumerate("ab")]
    page = outline(
        store(lambda i, v, s: run(100 + (-9 * v if i < 2 else v)), NAMES, variants, tuning=NAMES[:2])
    )
    assert page.text("Verdict").startswith("a is better than b on these 6 instances")
    assert "It fell on <b>b</b>." in page.text("Findings")
    assert "best of many" in page.text("Parameters")
    assert page.row("Instances", "i0")["Used for"] == "tuning"


def test_reproduction(store, run, outline):
    page = outline(store(lambda i, v, s: None if s == 2 else run(100, reference=90), ["p"], ["a"], 5))
    assert page.row("Seeds", "p", "a")["Seeds"] == "100 to 101, 103 to 104"
    assert list(page.row("Instances", "p").values())[1:] == [
        "data/0.tsp",
        "tests",
        "c0ffee0",
        "10",
        "90 (best-known)",
        "100",
    ]
    assert "sa (reheat_after = 7)" in page.row("Algorithms", "a")["Settings"]
    assert page.row("Machines", "Z80")["Runs"] == "4"
    assert page.table("Software").rows == [("heurx", "0+abc"), ("numba", "0.1")]
    assert "instances = ['p']" in page.text("Reproduction")


def test_figures_keep_the_best_variant_of_every_algorithm(store, run, outline, variant):
    variants = [*(variant(f"sa{n}", "sa") for n in range(14)), variant("ga0", "ga"), variant("ga1", "ga")]
    page = outline(store(lambda i, v, s: run(100 + v), NAMES[:2], variants))
    assert page.experiment.shown_names[-2:] == ["11. sa10", "15. ga0"]
    assert len(page.table("Quality").rows) == 16


@pytest.mark.parametrize("option", ["baseline", "control", "post_hoc"])
def test_an_unknown_name_is_refused(store, run, outline, option):
    with pytest.raises(InputError, match="nobody"):
        outline(store(lambda i, v, s: run(100 + v), NAMES, ["a", "b"]), **{option: "nobody"})
