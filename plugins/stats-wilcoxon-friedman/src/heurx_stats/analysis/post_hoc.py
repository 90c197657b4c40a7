"""The bundled tests of pairs. Each takes the scores, the pairs as column indices, and the settings."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import stats

from heurx.errors import InputError
from heurx_stats.choices import Alternative
from heurx_stats.inputs.scores import Scores
from heurx_stats.methods import mean_ranks
from heurx_stats.methods.ranks import Floats
from heurx_stats.methods.sign import Sign, sign_test
from heurx_stats.methods.signed_rank import SignedRank, signed_rank_test
from heurx_stats.methods.significance import p_for, tail_level
from heurx_stats.settings import Settings

Pairs = Sequence[tuple[int, int]]
_MIRRORED: dict[Alternative, Alternative] = {"two-sided": "two-sided", "less": "greater", "greater": "less"}


@attrs.frozen(kw_only=True)
class PostHoc:
    """What a test of pairs returns, with an item per pair.

    A statistic is positive if the first algorithm's tested values are the larger. The p-values are adjusted
    for the number of pairs afterwards, unless they are `simultaneous` already. `critical_difference` is the
    least difference of mean ranks that is significant before that adjustment.
    """

    title: str
    statistics: Sequence[float]
    p_values: Sequence[float]
    simultaneous: bool = False
    critical_difference: float | None = None
    standard_error: float | None = None


def signed_rank_of(scores: Scores, a: int, b: int, settings: Settings) -> SignedRank:
    differences, slack = scores.differences(a, b)
    return signed_rank_test(
        differences,
        settings.alternative,
        alpha=settings.alpha,
        zeros=settings.zeros,
        method=settings.method,
        continuity=settings.continuity,
        slack=slack,
    )


def sign_of(scores: Scores, a: int, b: int, settings: Settings) -> Sign:
    differences, slack = scores.differences(a, b)
    costs = scores.direction * differences
    wins, losses = int((costs < -slack).sum()), int((costs > slack).sum())
    of_wins = _MIRRORED[settings.alternative] if scores.direction > 0 else settings.alternative
    return sign_test(wins, losses, len(costs) - wins - losses, of_wins, split_ties=settings.zeros == "split")


def wilcoxon(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    tests = [signed_rank_of(scores, a, b, settings) for a, b in pairs]
    return PostHoc(
        title="Wilcoxon signed-rank test",
        statistics=[test.w for test in tests],
        p_values=[test.p_value for test in tests],
    )


def sign(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    tests = [sign_of(scores, a, b, settings) for a, b in pairs]
    return PostHoc(
        title="sign test",
        statistics=[scores.direction * (test.losses - test.wins) for test in tests],
        p_values=[test.p_value for test in tests],
    )


def nemenyi(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    if settings.alternative != "two-sided":
        raise InputError(
            "Nemenyi's test is two-sided", "leave out --alternative, or use --post-hoc mean-rank"
        )
    n, k = scores.ranks.shape
    error = mean_ranks.rank_standard_error(n, k)
    z = _rank_differences(scores, pairs) / error
    return PostHoc(
        title="Nemenyi test",
        statistics=z.tolist(),
        p_values=mean_ranks.nemenyi_p_values(z, k).tolist(),
        simultaneous=True,
        critical_difference=mean_ranks.nemenyi_critical_difference(n, k, settings.alpha),
        standard_error=error,
    )


def conover(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    n, k = scores.ranks.shape
    error = mean_ranks.conover_standard_error(scores.ranks)
    if not error:
        problem = "Conover's test is undefined, since every instance ranks the algorithms alike"
        raise InputError(problem, "leave out --post-hoc: the default test is exact")
    return _scaled("Conover test", _rank_differences(scores, pairs), error, (n - 1) * (k - 1), settings)


def mean_rank(scores: Scores, pairs: Pairs, settings: Settings) -> PostHoc:
    error = mean_ranks.rank_standard_error(*scores.ranks.shape)
    return _scaled("z test of mean ranks", _rank_differences(scores, pairs), error, np.inf, settings)


def _rank_differences(scores: Scores, pairs: Pairs) -> Floats:
    means = scores.direction * scores.ranks.mean(axis=0)
    return np.array([means[a] - means[b] for a, b in pairs])


def _scaled(title: str, differences: Floats, error: float, degrees: float, settings: Settings) -> PostHoc:
    t = differences / error
    tails = zip(stats.t.cdf(t, degrees), stats.t.sf(t, degrees), strict=True)
    critical = float(stats.t.isf(tail_level(settings.alpha, settings.alternative), degrees))
    return PostHoc(
        title=title,
        statistics=t.tolist(),
        p_values=[p_for(settings.alternative, *both) for both in tails],
        critical_difference=critical * error,
        standard_error=error,
    )
