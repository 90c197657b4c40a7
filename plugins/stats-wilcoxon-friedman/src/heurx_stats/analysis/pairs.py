"""Tests every pair of algorithms, or every pair with the control."""

import itertools
from typing import Required, TypedDict

import attrs

from heurx.errors import InputError, PluginError
from heurx.plugins import installed
from heurx_stats.analysis import post_hoc
from heurx_stats.analysis.post_hoc import Pairs, PostHoc
from heurx_stats.inputs.columns import match
from heurx_stats.inputs.scores import Scores
from heurx_stats.methods.effects import Effect, paired_effect, unpaired_effect
from heurx_stats.methods.rank_sum import RankSum, rank_sum_test
from heurx_stats.methods.sign import Sign
from heurx_stats.methods.signed_rank import SignedRank
from heurx_stats.methods.significance import adjust
from heurx_stats.settings import Settings


@attrs.frozen(kw_only=True)
class Pair:
    """`a` against `b`: differences are `a` minus `b`, and wins are those of `a`.

    `statistic`, `p_value` and `p_adjusted` are those of the test that decides; `better` is its winner, or
    None if it shows none. `dominant` is the one that wins some instance and loses none. Several instances
    have `wilcoxon` and `sign`; a single one has `rank_sum`.
    """

    a: str
    b: str
    better: str | None
    statistic: float
    p_value: float
    p_adjusted: float
    effect: Effect
    dominant: str | None = None
    wilcoxon: SignedRank | None = None
    sign: Sign | None = None
    rank_sum: RankSum | None = None


def judge_pairs(scores: Scores, settings: Settings, any_differ: bool) -> tuple[tuple[Pair, ...], PostHoc]:
    """No pair has a winner unless the test of all algorithms together found that `any_differ`."""
    pairs = _chosen(scores, settings)
    details, test = (_unpaired if scores.samples else _paired)(scores, pairs, settings)
    adjusted = adjust(test.p_values, "none" if test.simultaneous else settings.adjustment)
    judged = []
    for (a, b), detail, statistic, p_value, p_adjusted in zip(
        pairs, details, test.statistics, test.p_values, adjusted, strict=True
    ):
        shown = any_differ and p_adjusted <= settings.alpha and statistic != 0
        judged.append(
            Pair(
                a=scores.algorithms[a],
                b=scores.algorithms[b],
                better=scores.algorithms[a if scores.direction * statistic < 0 else b] if shown else None,
                statistic=float(statistic),
                p_value=float(p_value),
                p_adjusted=p_adjusted,
                **detail,
            )
        )
    return tuple(judged), test


class _Detail(TypedDict, total=False):
    effect: Required[Effect]
    dominant: str | None
    wilcoxon: SignedRank
    sign: Sign
    rank_sum: RankSum


def _chosen(scores: Scores, settings: Settings) -> Pairs:
    columns = range(len(scores.algorithms))
    if not settings.control:
        return list(itertools.combinations(columns, 2))
    control = scores.algorithms.index(match(settings.control, scores.algorithms))
    return [(control, other) for other in columns if other != control]


def _paired(scores: Scores, pairs: Pairs, settings: Settings) -> tuple[list[_Detail], PostHoc]:
    test = _registered(scores, pairs, settings)
    ranked = [post_hoc.signed_rank_of(scores, a, b, settings) for a, b in pairs]
    adjusted = adjust([each.p_value for each in ranked], settings.adjustment)
    details = []
    for (a, b), wilcoxon, p_adjusted in zip(pairs, ranked, adjusted, strict=True):
        sign = post_hoc.sign_of(scores, a, b, settings)
        differences, slack = scores.differences(a, b)
        one_sided = bool(sign.wins) != bool(sign.losses)
        details.append(
            _Detail(
                effect=paired_effect(differences * (abs(differences) > slack), settings.alpha),
                dominant=scores.algorithms[a if sign.wins else b] if one_sided else None,
                wilcoxon=attrs.evolve(wilcoxon, p_adjusted=p_adjusted),
                sign=sign,
            )
        )
    return details, test


def _registered(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    function = installed().find("heurx_statistical_tests", settings.post_hoc, label="test").load()
    test: PostHoc = function(scores, pairs, settings)
    if not len(test.p_values) == len(test.statistics) == len(pairs) or not all(
        0 <= p <= 1 for p in test.p_values
    ):
        problem = f"the test {settings.post_hoc!r} gave the p-values {list(test.p_values)[:10]}"
        raise PluginError(problem, f"return a statistic and a p-value from 0 to 1 for all {len(pairs)} pairs")
    return test


def _unpaired(scores: Scores, pairs: Pairs, settings: Settings) -> tuple[list[_Detail], PostHoc]:
    if settings.post_hoc != "wilcoxon":
        problem = f"the test {settings.post_hoc!r} needs several instances, and there is one"
        raise InputError(problem, "leave out --post-hoc to get the rank-sum test")
    samples = [(scores.samples[a], scores.samples[b]) for a, b in pairs]
    tests = [
        rank_sum_test(
            *both,
            settings.alternative,
            method=settings.method,
            continuity=settings.continuity,
            slack=scores.run_slack,
        )
        for both in samples
    ]
    p_values = [test.p_value for test in tests]
    details = [
        _Detail(
            effect=unpaired_effect(*both, settings.alpha), rank_sum=attrs.evolve(test, p_adjusted=adjusted)
        )
        for both, test, adjusted in zip(samples, tests, adjust(p_values, settings.adjustment), strict=True)
    ]
    centred = [test.u - test.n_a * test.n_b / 2 for test in tests]
    return details, PostHoc(
        title="Wilcoxon rank-sum (Mann-Whitney) test", statistics=centred, p_values=p_values
    )
