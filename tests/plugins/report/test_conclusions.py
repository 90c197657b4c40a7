import numpy as np
from matplotlib.figure import Figure

from heurx_report.analysis.behaviour import Behaviour, behaviour_of
from heurx_report.analysis.trace import trace_of
from heurx_report.figures.trajectory import draw_trajectory


def trace(best, current=None, iterations=None):
    steps = np.arange(len(best))
    columns = {"seconds": steps, "evaluations": steps + 1, "best": best, "current": current or best}
    return trace_of(columns | {"iterations": iterations or steps})


def test_many_targets_and_expected_running_times_equal_a_count_by_hand(store, run, outline):
    # Gaps of 100, 5, 0.5 and 0% or of 100, 50, 5 and 5%, after 1, 11, 21 and 31 evaluations.
    walks = [200, 105, 100.5, 100], [200, 150, 105, 105]
    page = outline(store(lambda _, a, seed: run(walks[a or seed], reference=100), ["x"], ["a", "b"], 2))
    row = page.row("Expected running time in evaluations", "x", "a")
    assert [row[f"Gap {gap}%"] for gap in (100, 10, 1, 0)] == ["1", "16", "52 (1 of 2)", "62 (1 of 2)"]
    assert page.row("Expected running time in evaluations", "x", "b")["Gap 1%"] == "∞"
    targets = page.experiment.curves.ladder.gaps
    line = page.figure("attainment").axes[1].lines[0]
    for moment, share in zip(*line.get_data(), strict=True):
        reached = [walk[int((moment + 1e-9 - 1) // 10)] - 100 <= targets for walk in walks]
        assert share == np.mean(reached)


def test_a_planted_interaction_is_named_beside_the_cells(store, run, outline, variant):
    cells = [variant(f"sa{r}{h}", "sa", rate=r, heat=h) for r in (1, 2) for h in (0, 1)]
    noise = np.random.default_rng(0).random((6, 4))
    costs = np.array([109, 109, 103, 162]) + noise
    page = outline(store(lambda i, v, _: run(costs[i, v], reference=100), list("uvwxyz"), cells))
    sentences = page.sections["Parameters"][0].sentences
    assert sentences[0].startswith("The best cell has rate 2, heat 0") and "interact" in sentences[-1]
    assert page.row("Cells of sa", "2", "1")["Mean gap (%)"] == f"{costs[:, 3].mean() - 100:.1f}"


def test_the_band_of_the_best_so_far_never_rises(store, run, outline):
    page = outline(store(lambda _, __, seed: run(100 + 30 * seed, seconds=4.0**seed), ["x"], ["a"], 4))
    axes = page.figure("convergence").axes[0]
    (outline_,) = axes.collections[0].get_paths()
    x, y = outline_.vertices.T
    assert x.min() <= axes.lines[0].get_xdata()[~np.isnan(axes.lines[0].get_ydata())].min()
    assert (np.diff([y[x == moment].max() for moment in np.unique(x)]) <= 0).all()


def test_the_current_cost_is_never_drawn_below_the_best():
    draw_trajectory(axes := Figure().subplots(), trace([21, 17, 17, 17], [21, 17, 20, 19]), None)
    current, best = (line.get_path().vertices for line in axes.lines[:2])
    assert (current[:, 0] == best[:, 0]).all() and (current[:, 1] >= best[:, 1]).all()


def test_what_an_initial_population_gains_is_drawn_against_evaluations():
    draw_trajectory(axes := Figure().subplots(), trace([9, 7, 5, 5, 5], iterations=[0, 0, 0, 1, 2]), None)
    assert axes.get_xlabel() == "Evaluation"


def test_one_run_is_not_both_the_best_and_the_worst_case(store, run, outline):
    assert len(outline(store(lambda *_: run(100), ["x"], ["a"], 3)).figure("cases").axes) == 1


def test_a_run_that_its_stall_limit_stops_is_not_in_trouble():
    walk = trace([5.0] * 60, list(np.random.default_rng(0).uniform(6, 9, 60)))
    assert behaviour_of(walk, "max-evaluations", False) is Behaviour.STALLED
    assert behaviour_of(walk, "max-stall", False) is Behaviour.GAVE_UP


def test_a_run_that_finds_its_best_at_once_is_no_flat_line():
    draw_trajectory(axes := Figure().subplots(), trace([900, 700, 500] + [100] * 400), 99)
    assert axes.get_xscale() == "log" and axes.get_ylim()[1] >= 900
