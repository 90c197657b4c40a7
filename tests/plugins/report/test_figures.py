import itertools
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

import heurx
from heurx_report import plot_comparison, plot_run
from heurx_report.figures.files import encoded
from heurx_report.figures.ranks import ranks_figure
from heurx_report.figures.run import run_figure
from heurx_report.figures.style import panels, styled
from heurx_report.wording import label
from heurx_stats import compare


def texts(svg):
    return ["".join(node.itertext()).strip() for node in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("options", [{}, {"post_hoc": "nemenyi"}, {"control": "a2"}, {"maximize": True}])
def test_the_rank_diagram_agrees_with_the_tests(options):
    values = np.random.default_rng(4).normal(100 + 0.7 * np.arange(6), 1, (16, 6))
    comparison = compare(
        {"instance": list("ABCDEFGHIJKLMNOP"), **{f"a{n}": values[:, n] for n in range(6)}}, **options
    )
    with styled():
        ranks, bars, pairs = ranks_figure(comparison, comparison.ranking).axes
    names = [tick.get_text().split()[1] for tick in ranks.get_yticklabels()]
    dots = [line.get_xydata()[0] for line in ranks.lines if line.get_marker() == "o"]
    by_hand = 1 + (-values if options.get("maximize") else values).argsort().argsort().mean(axis=0)
    assert {names[int(row)]: rank for rank, row in dots} == pytest.approx(
        {f"a{n}": by_hand[n] for n in range(6)}
    )
    joined = [pair for bar in bars.lines for pair in itertools.combinations(bar.get_ydata(), 2)]
    assert joined
    assert all(comparison.pair(names[a], names[b]).better is None for a, b in joined)
    marks = {
        line.get_label(): {(names[int(y)], names[int(x)]) for x, y in line.get_xydata()}
        for line in pairs.lines
    }
    wins = {(p.better, p.a if p.better == p.b else p.b) for p in comparison.pairs if p.better}
    assert wins
    assert marks["better"] == wins == {(b, a) for a, b in marks["worse"]}
    assert len(marks["not separated"]) == 2 * (len(comparison.pairs) - len(wins))


def test_profiles_show_the_share_within_each_factor(store, run, outline):
    costs = [[100, 110], [120, 100], [100, 100], [100, None]]
    folder = store(lambda i, v, s: run(costs[i][v]) if costs[i][v] else "lost", list("pqrs"), ["a", "b"])
    page = outline(folder)
    with styled():
        lines = dict(zip(page.experiment.shown, page.figure("profiles").axes[0].lines, strict=True))
    assert lines[0].get_xydata()[:2] == pytest.approx(np.array([[0, 0.75], [20, 1]]))
    assert lines[1].get_xydata()[:2] == pytest.approx(np.array([[0, 0.5], [10, 0.75]]))
    assert lines[1].get_ydata()[-1] == 0.75


def test_compare_plot_on_one_instance_ranks_the_runs(tmp_path):
    rows = [
        {"algorithm": a, "seed": s, "objective": s + 3 * (a == "$x$")}
        for a in ("_b", "$x$")
        for s in range(4)
    ]
    plot_comparison(compare(rows), tmp_path / "c.SVG")
    # The pooled values are 0 1 2 3 3 4 5 6, and the two 3s share the rank 4.5.
    assert {"1. _b", "2. $x$", "2.62", "6.38"} <= set(texts((tmp_path / "c.SVG").read_bytes()))


def test_a_run_is_drawn_beside_its_tour():
    with heurx.interpreted():
        composition = heurx.compose("tsp", "sa", "uniform:12")
        result = composition.run(max_iterations=300, seed=1)
    with styled():
        course, tour = run_figure(result, composition.instance).axes
    lines = {line.get_label(): line.get_ydata().tolist() for line in course.lines}
    assert (lines["current"], lines["best"]) == (result.trace["current"], result.trace["best"])
    assert max(len(line.get_xydata()) for line in tour.lines) == 13


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_formats_are_repeatable_and_leave_settings_alone(run, tmp_path, suffix, start):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    plot_run(run(100), None, paths[0])
    with matplotlib.rc_context({"text.usetex": True}):
        plot_run(run(100), None, paths[1])
        assert matplotlib.rcParams["text.usetex"]
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_another_format_is_refused(run, tmp_path):
    for attempt in plot_run.check, lambda path: plot_run(run(100), None, path):
        with pytest.raises(heurx.InputError, match=r"run\.json.*\n.*\.png"):
            attempt(tmp_path / "run.json")
    assert not list(tmp_path.iterdir())


def test_a_run_without_a_feasible_solution_says_so(run):
    result = run(100, feasible=False, trace={name: [] for name in run(1).trace})
    with styled():
        words = texts(encoded(run_figure(result, None), "svg"))
    assert {"No feasible solution was found.", "sa on toy: 100 (infeasible)"} <= set(words)


def test_a_plugins_logarithmic_axis_has_plain_ticks():
    with styled():
        figure, (axes,) = panels(1, 1, 2)
        axes.semilogx([1, 1000], [0, 1])
        words = texts(encoded(figure, "svg"))
    assert {"1", "10", "100", "1,000"} <= set(words)


def test_long_names_keep_what_tells_them_apart():
    name = "sa[cooling.rate=0.95 search.initial_acceptance=0.05]"
    assert [label(name, width) for width in (60, 44, 20)] == [
        name,
        "sa[rate=0.95 initial_acceptance=0.05]",
        "sa[0.95 0.05]",
    ]


def test_findings_and_trials_are_drawn(store, run, outline, variant):
    trials = [variant(f"sa #{n}", "sa", rate=10.0**-n, move="ab"[n % 2], size=n) for n in range(5)]
    folder = store(
        lambda i, v, s: None if s and v == 4 else run(100 + v), ["p", "q"], trials, 2, tuning=["p"]
    )
    page = outline(folder)
    with styled():
        rate, move, _ = page.figure("trials-1").axes
        (curve,) = page.figure("finding-1").axes[0].lines
    assert rate.collections[0].get_offsets().tolist() == [[10.0**-n, n] for n in range(5)]
    assert [tuple(face) == (1, 1, 1, 1) for face in rate.collections[0].get_facecolors()] == [False] * 4 + [
        True
    ]
    assert (rate.get_xscale(), [tick.get_text() for tick in move.get_xticklabels()]) == ("log", ["a", "b"])
    assert curve.get_ydata().tolist() == run(100).trace["current"]
