import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import heurx_stats as hs


def table_of(cube):
    """Its axes are the instance, the rate and the reheating."""
    places = list(itertools.product(*map(range, cube.shape)))
    instances, rates, reheating = (list(map(str, column)) for column in zip(*places, strict=True))
    return cube.ravel(), {"rate": rates, "reheating": reheating}, instances


def test_two_by_two_terms_are_paired_t_tests_with_holms_adjustment():
    cube = np.random.default_rng(0).normal(size=(7, 2, 2)) + np.array([[0, 1], [0.5, 3]])
    contrasts = np.diff(cube.mean(2)), np.diff(cube.mean(1)), np.diff(np.diff(cube), axis=1)
    tests = [stats.ttest_1samp(each.ravel(), 0) for each in contrasts]
    terms = hs.analyse_factors(*table_of(cube)).terms
    assert [term.f for term in terms] == approx([test.statistic**2 for test in tests])
    assert [term.p_value for term in terms] == approx(hs.adjust([test.pvalue for test in tests]))
    assert terms[0].bound == approx(max(map(abs, tests[0].confidence_interval())))
    assert sum(term.share for term in terms) == approx(1)


def test_the_correction_is_that_of_the_double_centred_covariance():
    values = np.random.default_rng(1).normal(size=(9, 4)) * [1, 1, 5, 2]
    centring = np.eye(4) - 1 / 4
    covariance = centring @ np.cov(values.T) @ centring
    (term,) = hs.analyse_factors(
        values.ravel(), {"a": [0, 1, 2, 3] * 9}, np.repeat(range(9), 4).tolist()
    ).terms
    assert term.degrees[0] == approx(np.trace(covariance) ** 2 / np.square(covariance).sum())
    assert term.f == approx(hs.analyse_factor(values.ravel(), [0, 1, 2, 3] * 9, np.repeat(range(9), 4)).f)


def test_a_planted_interaction_is_named_and_noise_seldom_is():
    rng, named, false = np.random.default_rng(2), 0, 0
    for _ in range(200):
        noise = rng.normal(size=(6, 1, 1)) * 9 + rng.normal(size=(6, 3, 2)) * [[1, 1], [1, 1], [1, 3]]
        false += any(term.p_value <= 0.05 for term in hs.analyse_factors(*table_of(noise)).terms)
        sentences = hs.factor_findings(
            hs.analyse_factors(*table_of(noise + np.array([[4, 4], [2, 2], [0, 20]])))
        )
        named += any(sentence.startswith("The rate and reheating interact") for sentence in sentences)
    assert named >= 195 and false <= 16


def test_one_bad_cell_does_not_make_the_best_level_look_the_worst():
    cube = np.random.default_rng(3).normal(size=(3, 3, 2)) / 1e6 + np.array([[9, 9], [5, 5], [3, 62]])
    best, rate, *_ = hs.factor_findings(hs.analyse_factors(*table_of(cube)))
    assert best == "The best cell has rate 2, reheating 0: 3."
    assert rate.endswith("it gives 9 at 0, 5 at 1 and 3 at 2.")


@pytest.mark.parametrize("instances", [1, 2, 3])
def test_too_few_instances_cannot_tell(instances):
    values, factors, names = table_of(np.random.default_rng(4).normal(size=(instances, 3, 2)))
    assert all("cannot tell" in s for s in hs.factor_findings(hs.analyse_factors(values, factors, names))[1:])


def test_compare_shows_the_cells_of_several_factors():
    values, factors, instances = table_of(np.random.default_rng(5).normal(size=(8, 2, 2)) + np.diag([0, 9]))
    names = list(map("-".join, zip(*factors.values(), strict=True)))
    comparison = hs.compare(
        {"instance": instances, "algorithm": names, "objective": values, **factors}, factor=list(factors)
    )
    assert "The rate and reheating interact" in hs.render(comparison)
    assert comparison.factorial.means == approx(values.reshape(8, 4).mean(axis=0))
    assert '"factorial"' in hs.render(comparison, "json")


def test_every_pair_that_is_not_separated_shares_a_group_and_no_other_does():
    rng, skipping = np.random.default_rng(6), 0
    for _ in range(25):
        values = rng.normal(size=(5, 14)) * rng.choice([0.1, 3], (5, 1)) + np.arange(5)[:, None]
        comparison = hs.compare(
            {"instance": [f"i{n}" for n in range(14)], **dict(zip("ABCDE", values, strict=True))}
        )
        for pair in comparison.pairs:
            assert any({pair.a, pair.b} <= set(group) for group in comparison.groups) == (pair.better is None)
        skipping += any("".join(group) not in "".join(comparison.ranking) for group in comparison.groups)
    assert skipping
