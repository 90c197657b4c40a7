"""Which tests run, and what the verdict claims."""

from importlib import metadata

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import heurx_stats as hs
from heurx.errors import InputError, PluginError
from heurx.plugins import Entry, Registered, Registry
from heurx_stats.analysis import pairs


def wide(*columns, **named):
    named = dict(zip("ABCDE", columns, strict=False)) | named
    return {"instance": [f"i{row}" for row in range(len(named["A"]))], **named}


def long(cube):
    instance, algorithm, seed = np.indices(cube.shape).reshape(3, -1).tolist()
    return {"instance": instance, "algorithm": algorithm, "seed": seed, "objective": cube.ravel().tolist()}


def said(comparison):
    return " ".join(comparison.verdict)


@pytest.fixture
def ladder():
    """A is best, B and C are alike, D is worst."""
    return np.random.default_rng(1).normal([[100], [110], [110], [120]], 2, (4, 14))


def test_tied_differences_with_samples_and_alternative_swapped():
    a, b = [1, -1, 2], [0, 0, 0]
    assert hs.compare(wide(a, b), alternative="greater").pairs[0].p_value == 3 / 8
    assert hs.compare(wide(b, a), alternative="less").pairs[0].p_value == 3 / 8


def test_one_tolerance_decides_zeros_and_ties():
    table = wide([0.1 + 0.2, 1000.3, 0.1, 5], [0.3, 1000.1, 0.3, 1])
    (pair,) = hs.compare(table).pairs
    assert (pair.wilcoxon.n, pair.wilcoxon.w, pair.sign.ties) == (3, 3, 1)
    assert hs.compare(table, tolerance=0).pairs[0].wilcoxon.n == 4


def test_large_whole_numbers_and_tiny_values_still_differ():
    assert hs.compare(wide([10**15 + 1] * 6, [10**15] * 6)).winner == "B"
    assert hs.compare(wide([1e-20] * 6 + [1e9], [1e-30] * 6 + [1e9])).winner == "B"


def test_four_equal_wins_and_ten_zeros():
    assert hs.compare(wide([0] * 14, [1] * 4 + [0] * 10)).pairs[0].p_value == 0.125


def test_all_zeros_and_too_few_pairs():
    same = hs.compare(wide([3, 4, 5], [3, 4, 5]))
    assert (same.pairs[0].p_value, same.winner, same.dominant) == (1, None, None)
    few = hs.compare(wide([0] * 5, [1, 2, 3, 4, 5]))
    assert few.winner is None
    assert "0.05 is out of reach: no outcome could give less than p = 0.0625" in said(few)
    assert "out of reach" in said(hs.compare(wide([1] * 6, [2] * 6, [3] * 6)))
    assert "out of reach" not in said(hs.compare(wide([1] * 6, [2] * 6)))


def test_friedman_when_all_rows_agree_or_all_tie():
    agreed = hs.compare(wide([1] * 3, [2] * 3, [3] * 3)).friedman
    assert (agreed.f, agreed.chi2, agreed.p_value) == (None, 6, approx(1 / 36))
    tied = hs.compare(wide([7] * 3, [7] * 3, [7] * 3))
    assert (tied.friedman.p_value, tied.winner) == (1, None)
    assert "no difference" in said(tied)


@pytest.mark.parametrize("algorithms", [2, 3])
def test_a_true_null_with_many_seeds_rarely_has_a_winner(algorithms):
    rng, trials, claims, naive = np.random.default_rng(algorithms), 300, 0, 0
    for _ in range(trials):
        # Each algorithm suits some instances, but none is better over all of them.
        cube = rng.normal(size=(10, algorithms, 1)) + rng.normal(0, 0.5, (10, algorithms, 30))
        claims += any(pair.better for pair in hs.compare(long(cube)).pairs)
        naive += hs.signed_rank_test((cube[:, 0] - cube[:, 1]).ravel()).p_value <= 0.05
    assert claims <= stats.binom.ppf(0.95, trials, 0.05)
    assert naive > 0.4 * trials


@pytest.mark.parametrize("test", ["wilcoxon", "sign", "nemenyi", "conover", "mean-rank"])
@pytest.mark.parametrize("reference", [False, True])
def test_maximising_the_negation_changes_nothing(ladder, test, reference):
    def run(sign):
        extra = {"LB": [sign * 90] * 14} if reference else {}
        return hs.compare(wide(*sign * ladder, **extra), maximize=sign < 0, post_hoc=test)

    low, high = run(1), run(-1)
    assert low.winner == high.winner == "A"
    assert low.groups == high.groups
    assert set(*low.groups) == {"B", "C"}
    assert [p.p_adjusted for p in low.pairs] == approx([p.p_adjusted for p in high.pairs])
    assert [p.sign for p in low.pairs] == [p.sign for p in high.pairs]
    assert [s.mean_gap_percent for s in low.summary.values()] == [
        s.mean_gap_percent for s in high.summary.values()
    ]


@pytest.mark.parametrize("test", ["wilcoxon", "sign", "conover", "mean-rank"])
@pytest.mark.parametrize("maximize", [False, True])
def test_one_sided_tests_look_to_their_side_only(ladder, test, maximize):
    options = {"post_hoc": test, "maximize": maximize}
    less, greater = (hs.compare(wide(*ladder), alternative=side, **options) for side in ("less", "greater"))
    assert less.pair("A", "D").better == ("D" if maximize else "A")
    assert greater.pair("A", "D").better is None


def test_a_control_is_adjusted_for_its_own_pairs_only(ladder):
    comparison = hs.compare(wide(*ladder), control="b")
    assert [(p.a, p.b, p.better) for p in comparison.pairs] == [
        ("B", "A", "A"),
        ("B", "C", None),
        ("B", "D", "B"),
    ]
    assert comparison.pairs[0].p_adjusted == 3 * 2.0**-13
    assert comparison.winner is None


def test_no_pair_is_judged_unless_friedman_finds_a_difference():
    c = [0, 9] * 5
    comparison = hs.compare(wide([4] * 10, [5] * 10, c))
    assert comparison.friedman.p_value > 0.05 > comparison.pair("A", "B").p_adjusted
    assert comparison.groups == (comparison.ranking,)


@pytest.mark.parametrize("algorithms", [2, 3])
def test_runs_on_one_instance_get_a_rank_sum_test(algorithms):
    cube = np.random.default_rng(3).normal([[0], [3], [6]], size=(1, 3, 10))[:, :algorithms]
    comparison = hs.compare(long(cube))
    assert (comparison.winner, comparison.friedman, comparison.pairs[0].wilcoxon) == ("0", None, None)
    assert comparison.pairs[0].p_value == approx(stats.mannwhitneyu(*cube[0, :2], method="exact").pvalue)
    assert "rank-sum" in said(comparison)
    assert hs.compare(long(cube), maximize=True).ranking == comparison.ranking[::-1]
    if algorithms == 3:
        assert comparison.kruskal_wallis.p_value == approx(stats.kruskal(*cube[0]).pvalue)


def test_factors_and_time_from_further_columns():
    rng = np.random.default_rng(4)
    cube = rng.normal(size=(6, 2, 4)) + np.array([0, 0, 3, 3])
    table = long(cube)
    table["rate"], table["size"] = [s // 2 for s in table["seed"]], [10 * 2**i for i in table["instance"]]
    table["seconds"] = [size ** (1 + a) for size, a in zip(table["size"], table["algorithm"], strict=True)]
    comparison = hs.compare(table, factor=["rate", "algorithm"], regress=True)
    paired = stats.ttest_rel(cube[..., :2].mean(axis=(1, 2)), cube[..., 2:].mean(axis=(1, 2)))
    assert comparison.anova["rate"].p_value == approx(paired.pvalue)
    assert comparison.anova["algorithm"].p_value == approx(stats.ttest_rel(*cube.mean(axis=2).T).pvalue)
    assert [fit.exponent for fit in comparison.regression.values()] == approx([1, 2])
    assert "Time against size" in hs.render(comparison)


def paired_t(scores, pairs, settings):
    tests = [stats.ttest_rel(scores.tested[:, a], scores.tested[:, b]) for a, b in pairs]
    return hs.PostHoc(
        title="t test", statistics=[t.statistic for t in tests], p_values=[t.pvalue for t in tests]
    )


def test_another_plugins_test_decides(ladder, monkeypatch):
    registry = Registry(metadata.entry_points(group="heurx"))
    registry.hooks["heurx_statistical_tests"].append(Registered(Entry("t", "", ""), registry.plugins[0]))
    monkeypatch.setattr(Registered, "load", lambda _: paired_t)
    monkeypatch.setattr(pairs, "installed", lambda: registry)
    comparison = hs.compare(wide(*ladder), post_hoc="t")
    assert comparison.pair("B", "C").p_value == stats.ttest_rel(*ladder[1:3]).pvalue
    assert "judged by the t test" in said(comparison)
    with pytest.raises(PluginError, match="nan"):
        hs.compare(wide([1, 2], [1, 2]), post_hoc="t")
    with pytest.raises(InputError, match="did you mean 'nemenyi'"):
        hs.compare(wide(*ladder), post_hoc="nemeny")


@pytest.mark.parametrize(
    ("evaluations", "seconds", "ending"),
    [
        (1000, 35.0, "level, but for equal evaluations a took 35.0 times as long as b."),
        (1000, 0.1, "level, but for equal evaluations b took 10.0 times as long as a."),
        (1000, 1.5, "level."),
        (9000, 9.0, "level."),
    ],
)
def test_the_winner_is_named_with_the_time_that_equal_evaluations_took(evaluations, seconds, ending):
    table = {
        "instance": [f"i{number // 2}" for number in range(16)],
        "algorithm": ["a", "b"] * 8,
        "objective": [1, 2] * 8,
        "evaluations": [evaluations, 1000] * 8,
        "seconds": [seconds, 1.0] * 8,
    }
    assert hs.compare(table).verdict[0] == f"a is better than b on these 8 instances, at the 0.05 {ending}"
