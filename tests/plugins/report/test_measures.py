"""The report's numbers against ones worked out by hand or by plain loops."""

import random
import statistics

import numpy as np
import pytest

from heurx_report.analysis.profiles import ratios
from heurx_report.analysis.sensitivity import effects
from heurx_stats import compare

NAMES = [f"i{n}" for n in range(8)]


def test_quality_and_robustness(store, run, outline):
    costs = {(0, 0): [110, 130], (1, 0): [200, 220], (0, 1): [150, 150], (1, 1): [300, 300]}
    folder = store(
        lambda i, v, s: run(
            costs[i, v][s], reference=100 * (i + 1), seconds=2 - v, metrics={"test_error": i + s}
        ),
        ["p", "q"],
        ["a", "b"],
        2,
    )
    page = outline(folder)
    assert list(page.row("Quality", "a").values())[1:] == [
        "4",
        "100%",
        "12.5",
        "0",
        "10",
        "30",
        "25%",
        "50",
        "25",
    ]
    assert list(page.row("Robustness", "a").values())[1:] == ["10.6", "10.6", "5", "20", "20"]
    assert list(page.row("Objectives on each instance", "p", "a").values())[2:] == [
        "2",
        "110",
        "120",
        "130",
        "14.1",
        "20",
        "2 s",
    ]
    assert page.row("Mean gap (%) by kind of instance", "a") == {
        "Algorithm": "a",
        "kind 0 (1)": "20",
        "kind 1 (1)": "5",
    }
    assert page.row("The problem's own measures (means)", "b")["test error"] == "1"
    assert outline(folder, baseline="a").row("Quality", "b")["Gain on baseline (%)"] == "-33.9"


def test_effort_leaves_compilation_out(store, run, outline):
    best = [200, 104, 103, 102, 101, 100.5, 100.2, 100, 100, 100]
    page = outline(store(lambda *_: run(best, seconds=10), ["p"], ["a"], 3))
    effort, phases = page.row("Mean effort of a run", "a"), page.row("Mean time per phase", "a")
    assert list(effort.values())[1:] == ["10 s", "8 s", "0.25", "9", "91", "max-evaluations"]
    assert list(phases.values())[1:] == ["100 ms", "400 ms", "9 s", "500 ms", "15 s"]


def test_time_grows_by_the_planted_power(store, run, outline):
    page = outline(store(lambda i, v, s: run(100, seconds=(i + 1) ** (v + 1.5)), NAMES, ["a", "b"]))
    assert page.row("Time grows as size to the power", "b")["Total time"] == "2.50 (2.50 to 2.50), R² 1.00"


def test_time_to_target_counts_failures_as_never(store, run, outline):
    outcomes = [
        run([200, 105, 101, 100], seconds=4, reference=100),
        run([200, 120], seconds=6, reference=100),
        "lost",
    ]
    page = outline(store(lambda i, v, s: outcomes[s], ["p"], ["a"], 3), target_gap=5)
    curves = page.experiment.curves
    assert curves.to_target["seconds"].tolist() == [2, np.inf, np.inf]
    assert curves.to_target["evaluations"].tolist() == [11, np.inf, np.inf]
    assert curves.expected("seconds").tolist() == [[2 + 6]]
    assert list(page.row("Reaching the target", "a").values())[1:] == ["33%", "100%", "∞", "∞"]


@pytest.mark.parametrize("seed", range(3))
def test_bands_are_the_quartiles_of_the_best_so_far(store, run, outline, seed):
    rng = random.Random(seed)
    runs = [
        run(sorted(rng.sample(range(100, 300), 9), reverse=True), seconds=rng.uniform(1, 3), reference=100)
        for _ in range(9)
    ]
    page = outline(store(lambda i, v, s: runs[s], ["p"], ["a"], 9))

    def gap_at(each, moment):
        found = [
            best
            for time, best in zip(each.trace["seconds"], each.trace["best"], strict=True)
            if time <= moment
        ]
        return min(found, default=np.inf) - 100

    band = page.experiment.curves.bands["seconds"][0]
    for moment, *quartiles in zip(band.moments, band.low, band.median, band.high, strict=True):
        expected = sorted(gap_at(each, moment * (1 + 1e-12)) for each in runs)[2:7:2]
        assert np.nan_to_num(quartiles, nan=np.inf).tolist() == pytest.approx(expected)
    assert band.median[-1] == pytest.approx(statistics.median(each.objective for each in runs) - 100)


def test_performance_ratios():
    values = np.array([[2, 4, np.nan], [-2, -4, -1], [0, 0, 3], [np.inf, np.inf, np.inf]])
    expected = [[1, 2, np.inf], [2, 1, 4], [1, 1, np.inf], [np.inf] * 3]
    assert ratios(values).tolist() == expected
    assert ratios(-values, maximize=True).tolist() == expected


def test_maximising_f_is_minimising_minus_f(store, run, outline):
    costs = np.random.default_rng(1).uniform(100, 110, (8, 3, 2)) + np.array([0, 15, 9])[:, None]
    pages = [
        outline(store(lambda *at, sign=sign: run(sign * costs[at]), NAMES, list("abc"), 2, sense=sense))
        for sign, sense in ((1, "minimize"), (-1, "maximize"))
    ]
    assert pages[0].text("Verdict").startswith("a is better than c and b")
    assert pages[0].text("Verdict") == pages[1].text("Verdict")
    for title in "Quality", "Robustness", "Reaching the target", "How the runs ended":
        assert pages[0].table(title) == pages[1].table(title)


def test_a_base_of_zero_gives_plain_differences(store, run, outline):
    page = outline(store(lambda i, v, s: run([9, 3 * v]), NAMES, ["a", "b"]))
    assert page.row("Quality", "b")["Mean gap"] == "3"
    assert "no percentage" in page.text("Quality")


def test_the_tests_are_those_of_compare(store, run, outline):
    costs = np.random.default_rng(2).uniform(100, 110, (8, 4, 3)) + 2 * np.arange(4)[:, None]
    folder = store(lambda *at: run(costs[at], reference=90 + at[0]), NAMES, list("abcd"), 3)
    for options in {}, {"post_hoc": "nemenyi", "alpha": 0.1}:
        ours, theirs = outline(folder, **options).experiment.judgement.comparison, compare(folder, **options)
        assert (ours.verdict, ours.pairs, ours.summary) == (theirs.verdict, theirs.pairs, theirs.summary)


def test_one_factor_at_a_time_is_not_confounded(store, run, outline, variant):
    settings = [(2, "x"), (10, "x"), (1, "x"), (2, "y")]
    variants = [variant(f"sa[{rate} {kind}]", "sa", rate=rate, kind=kind) for rate, kind in settings]
    costs = np.random.default_rng(3).uniform(100, 101, (1, 4, 5)) + np.array([0, 1, 2, 50])[:, None]
    page = outline(store(lambda *at: run(costs[at], reference=100), ["p"], variants, 5))
    rate, kind = effects(page.experiment.runs)
    assert (rate.levels, kind.levels) == (["1", "2", "10"], ["x", "y"])
    assert rate.gaps[0] == pytest.approx(costs[0, [2, 0, 1]].mean(axis=1) - 100)
    assert [float(row[1]) for row in page.table("Cells of sa, rate").rows] == pytest.approx(
        costs[0, :3].mean(axis=1) - 100, abs=0.005
    )
    row, means = (
        page.row("Gap (%) on each instance, across parameter values", "sa"),
        costs[0].mean(axis=1) - 100,
    )
    assert row["Best setting"] == "sa[2 x]"
    shown = [float(row[column]) for column in ("Minimum", "Mean", "Maximum")]
    assert shown == pytest.approx([means.min(), means.mean(), means.max()], rel=0.01)
