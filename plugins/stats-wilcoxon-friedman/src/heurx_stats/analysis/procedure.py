"""The analysis from end to end."""

import numpy as np

from heurx.options import configure
from heurx_stats.analysis.comparison import Comparison
from heurx_stats.analysis.effort import unequal_times
from heurx_stats.analysis.factors import crossed_factors, factor_effect, time_growth
from heurx_stats.analysis.pairs import judge_pairs
from heurx_stats.analysis.summary import dominant, summarise
from heurx_stats.inputs.scores import Scores, scores_of
from heurx_stats.inputs.screening import screen
from heurx_stats.inputs.sources import read_runs
from heurx_stats.methods.friedman import Friedman, friedman_test
from heurx_stats.methods.rank_sum import KruskalWallis, kruskal_wallis_test, pooled_ranks
from heurx_stats.settings import Settings


def compare(data: object, settings: Settings | None = None, **options: object) -> Comparison:
    """Compare the algorithms in a table, a study, run files, results, a data frame or columns by name.

    The keywords are the fields of `Settings`, such as `reference="LB"` or `maximize=True`.
    """
    given = {name: value for name, value in options.items() if value is not None}
    settings = configure(settings or Settings(), given, "compare")
    notes: list[str] = []
    given_runs = read_runs(data, settings, notes)
    runs = screen(given_runs, settings, notes)
    scores = scores_of(runs, settings, notes)
    summary = summarise(scores, settings)
    overall = _overall_test(scores, settings)
    pairs, post_hoc = judge_pairs(scores, settings, overall is None or overall.p_value <= settings.alpha)
    return Comparison(
        settings=settings,
        scores=scores,
        results=runs,
        left_out=len(given_runs.rows) - len(runs.rows),
        summary=summary,
        ranking=_ranking(scores),
        dominant=dominant(summary, scores),
        friedman=overall if isinstance(overall, Friedman) else None,
        kruskal_wallis=overall if isinstance(overall, KruskalWallis) else None,
        post_hoc=post_hoc,
        pairs=pairs,
        anova={name: factor_effect(name, runs, scores, notes) for name in settings.factor},
        factorial=crossed_factors(runs, scores, settings, notes),
        regression=time_growth(runs, settings) if settings.regress or settings.time or settings.size else {},
        unequal_times=unequal_times(runs),
        notes=notes,
    )


def _overall_test(scores: Scores, settings: Settings) -> Friedman | KruskalWallis | None:
    if len(scores.algorithms) == 2:
        return None
    if scores.samples:
        return kruskal_wallis_test(scores.samples, scores.run_slack)
    return friedman_test(scores.ranks, alpha=settings.alpha)


def _ranking(scores: Scores) -> tuple[str, ...]:
    ranks = scores.ranks.mean(axis=0)
    if scores.samples:
        pooled = pooled_ranks(scores.samples, scores.run_slack)
        ranks = scores.direction * np.array([sample.mean() for sample in pooled])
    order = np.lexsort((scores.direction * scores.tested.mean(axis=0), ranks))
    return tuple(scores.algorithms[index] for index in order)
