"""Each method against enumeration, SciPy or integration."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import heurx_stats as hs
from heurx.errors import InputError
from heurx_stats.methods import effects


def tails(statistics, observed):
    less, greater = np.mean(statistics <= observed + 1e-9), np.mean(statistics >= observed - 1e-9)
    return {"less": less, "greater": greater, "two-sided": min(1, 2 * min(less, greater))}


@pytest.mark.parametrize("zeros", ["drop", "pratt", "split"])
def test_signed_rank_equals_enumeration_with_ties_and_zeros(zeros):
    rng = np.random.default_rng(1)
    for _ in range(60):
        d = rng.integers(-3, 5, rng.integers(1, 11))
        kept = d[d != 0] if zeros == "drop" else d
        signed = stats.rankdata(abs(kept)) * np.sign(kept)
        every = np.array(list(itertools.product([-1, 1], repeat=len(kept)))) @ signed
        for alternative, p in tails(every, signed.sum()).items():
            test = hs.signed_rank_test(d, alternative, zeros=zeros)
            assert (test.w, test.p_value) == approx((signed.sum(), p))


def test_the_normal_approximation_takes_over_smoothly():
    d = np.random.default_rng(2).integers(-20, 25, 400)
    test = hs.signed_rank_test(d)
    assert test.method == "normal"
    assert test.p_value == approx(stats.wilcoxon(d, method="asymptotic").pvalue)
    assert test.p_value == approx(hs.signed_rank_test(d, method="exact").p_value, abs=1e-3)


def test_critical_t_is_that_of_the_tables():
    tabled = {5: None, 6: 0, 10: 8, 14: 21, 20: 52, 30: 137}
    assert {n: hs.signed_rank_test(range(1, n + 1)).critical_t for n in tabled} == tabled


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_sign_test(alternative):
    for wins, losses in (0, 1), (8, 5), (3, 12), (4, 4):
        expected = stats.binomtest(wins, wins + losses, alternative=alternative).pvalue
        assert hs.sign_test(wins, losses, 3, alternative).p_value == approx(expected)
    assert hs.sign_test(0, 0, 5, alternative).p_value == 1


def test_rank_sum_equals_enumeration_with_ties():
    rng = np.random.default_rng(3)
    for _ in range(60):
        a, b = (rng.integers(0, 4, rng.integers(1, 7)) for _ in "ab")
        ranks = stats.rankdata([*a, *b])
        every = np.array([sum(chosen) for chosen in itertools.combinations(ranks, len(a))])
        for alternative, p in tails(every, ranks[: len(a)].sum()).items():
            assert hs.rank_sum_test(a, b, alternative).p_value == approx(p)


def test_friedman_equals_enumeration_with_ties():
    rng = np.random.default_rng(4)
    for n, k in [(2, 3), (3, 3), (5, 3), (3, 4), (2, 5)] * 12:
        table = rng.integers(0, 3, (n, k))
        ranks, sums = stats.rankdata(table, axis=1), np.zeros((1, k))
        for row in ranks:
            sums = (sums[:, None] + list(itertools.permutations(row))).reshape(-1, k)
        expected = tails((sums**2).sum(axis=1), (ranks.sum(axis=0) ** 2).sum())["greater"]
        test = hs.friedman_test(table)
        assert (test.method, test.p_value) == ("exact", approx(expected))


def test_friedman_on_large_tables():
    table = np.random.default_rng(5).integers(0, 6, (40, 9))
    test = hs.friedman_test(table)
    assert (test.chi2, test.p_chi2) == approx(tuple(stats.friedmanchisquare(*table.T)))
    assert (test.method, test.p_value) == ("F", test.p_f)
    assert hs.friedman_test([[1, 2, 3]] * 20).p_value == approx(6.0**-19, rel=1e-9, abs=0)


def test_adjustments():
    assert hs.adjust([0.04, 0.01, 0.03, 0.6]) == approx([0.09, 0.04, 0.09, 0.6])
    assert hs.adjust([0.04, 0.6], "bonferroni") == approx([0.08, 1])
    assert hs.joint_level([0.05, 0.05]) == approx(0.0975)


def test_an_interval_holds_the_shifts_that_the_test_accepts():
    rng = np.random.default_rng(6)
    a, b = rng.normal(size=12), rng.normal(size=9)
    for effect, p_at in [
        (hs.paired_effect(a), lambda shift: stats.wilcoxon(a - shift).pvalue),
        (hs.unpaired_effect(a, b), lambda shift: stats.mannwhitneyu(a - shift, b, method="exact").pvalue),
    ]:
        assert p_at(effect.low - 1e-9) <= 0.05 < p_at(effect.low + 1e-9)
        assert p_at(effect.high + 1e-9) <= 0.05 < p_at(effect.high - 1e-9)
    pairs = itertools.combinations_with_replacement(a, 2)
    assert hs.paired_effect(a).estimate == approx(np.median([(x + y) / 2 for x, y in pairs]))
    assert hs.unpaired_effect(a, b).estimate == approx(np.median(np.subtract.outer(a, b)))
    assert hs.paired_effect([1, 2, 3, 4, 5]).low is None


def test_effects_of_large_samples_equal_those_found_by_listing(monkeypatch):
    rng = np.random.default_rng(7)
    samples = [rng.normal(size=70), rng.integers(-2, 3, 71) / 10, np.zeros(50), [*rng.normal(size=40), 1e30]]

    def all_effects():
        found = [*map(hs.paired_effect, samples), *map(hs.unpaired_effect, samples, samples[1:])]
        return [value for effect in found for value in (effect.estimate, effect.low, effect.high)]

    listed = all_effects()
    monkeypatch.setattr(effects, "_LISTED_AT_MOST", 0)
    assert all_effects() == approx(listed, abs=1e-12)


def test_expected_utility_equals_the_integral():
    gaps = np.array([2.0, 9, 14, 30, 5])
    density = stats.gamma(gaps.mean() ** 2 / gaps.var(), scale=gaps.var() / gaps.mean()).pdf
    integral, _ = integrate.quad(
        lambda x: (600 - 100 * np.exp(0.05 * x)) * density(x), 0, 2000, points=[10, 99]
    )
    assert hs.expected_utility(gaps) == approx(integral)
    assert hs.expected_utility([0, 0]) == 500
    assert hs.expected_utility([10, 10]) == approx(600 - 100 * np.exp(0.5))
    assert [hs.expected_utility(gaps) for gaps in ([0, 100], [-1, 5], [1e9, 1e9])] == [None] * 3


def test_one_way_analysis_of_variance():
    groups = np.random.default_rng(8).normal([[0], [0], [1]], size=(3, 7))
    anova = hs.analyse_factor(groups.ravel(), np.repeat(list("abc"), 7))
    assert (anova.f, anova.p_value) == approx(tuple(stats.f_oneway(*groups)))
    by_instance = hs.analyse_factor(np.repeat(groups, 5), np.repeat(list("abc"), 35), np.repeat(range(21), 5))
    assert (by_instance.f, by_instance.degrees) == (approx(anova.f), (2, 18))


def test_unbalanced_blocks_equal_a_regression_on_indicators():
    rng = np.random.default_rng(9)
    blocks, levels = np.delete(np.indices((6, 3)).reshape(2, -1), [1, 9, 14], axis=1)
    y = 50 * blocks + levels + rng.normal(size=15)

    def error(design):
        return np.square(y - design @ np.linalg.lstsq(design, y)[0]).sum()

    without, full = error(np.eye(6)[blocks]), error(np.hstack([np.eye(6)[blocks], np.eye(3)[levels]]))
    assert hs.analyse_factor(y, levels, blocks).f == approx((without - full) / 2 / (full / 7))


def test_a_factor_without_any_effect_or_error():
    assert hs.analyse_factor([0.1 + 0.2, 0.3, 0.3, 0.3], "aabb").p_value == 1
    assert hs.analyse_factor([1, 1, 2, 2], "aabb").f is None


def test_regression_recovers_a_power_law():
    sizes = np.geomspace(10, 1e4, 20)
    fit = hs.regress_time(sizes, 3e-6 * sizes**2 * np.random.default_rng(10).lognormal(0, 0.05, 20))
    assert 1.95 < fit.low < 2 < fit.high < 2.05
    assert fit.coefficient == approx(3e-6, rel=0.1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: hs.signed_rank_test([1, np.nan]),
        lambda: hs.signed_rank_test([1], "bigger"),
        lambda: hs.signed_rank_test(range(1, 3000), method="exact"),
        lambda: hs.friedman_test([1, 2, 3]),
        lambda: hs.rank_sum_test([], [1]),
        lambda: hs.paired_effect([]),
        lambda: hs.analyse_factor([1, 2], "ab"),
        lambda: hs.regress_time([1, 2, 3], [0, 1, 2]),
    ],
)
def test_unusable_arguments(call):
    with pytest.raises(InputError):
        call()
