"""Each instance on its own: the algorithms' means, deviations and tests, as papers tabulate them."""

import itertools
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from heurx_stats.analysis.comparison import Comparison
from heurx_stats.methods.rank_sum import rank_sum_test
from heurx_stats.methods.ranks import Floats, average_ranks
from heurx_stats.methods.significance import adjust


@attrs.frozen
class Entry:
    """`best` is the best mean or tied with it, and `worse` is significantly worse than such a one."""

    mean: float
    deviation: float | None
    best: bool
    worse: bool


@attrs.frozen
class Row:
    """`testable` says whether there are enough runs for any outcome to be significant."""

    instance: str
    entries: list[Entry]
    testable: bool


def rows_of(comparison: Comparison, algorithms: Sequence[str]) -> Iterator[Row]:
    runs, scores = comparison.results, comparison.scores
    cells = runs.instances.codes * len(scores.algorithms) + runs.algorithms.codes
    samples = np.split(runs.objectives[np.argsort(cells, kind="stable")], np.cumsum(scores.runs)[:-1])
    columns = [scores.algorithms.index(name) for name in algorithms]
    for index, instance in enumerate(scores.instances):
        own = [samples[index * len(scores.algorithms) + column] for column in columns]
        yield _row(instance, own, scores.rounding[index, columns], comparison)


def _row(instance: str, samples: list[Floats], rounding: Floats, comparison: Comparison) -> Row:
    """All pairs are adjusted for, since the best is only chosen after the results are seen."""
    sign, alpha = -1 if comparison.scores.maximize else 1, comparison.settings.alpha
    ranks = average_ranks(np.array([[sign * sample.mean() for sample in samples]]), rounding[None])[0]
    best = ranks == ranks.min()
    pairs, slack = list(itertools.combinations(range(len(samples)), 2)), float(rounding.min())
    tests = [rank_sum_test(sign * samples[a], sign * samples[b], slack=slack) for a, b in pairs]
    worse = set()
    for (a, b), test, p_value in zip(pairs, tests, adjust([test.p_value for test in tests]), strict=True):
        winner, loser = (a, b) if 2 * test.u < test.n_a * test.n_b else (b, a)
        if p_value <= alpha and best[winner] and not best[loser]:
            worse.add(loser)
    entries = [
        Entry(
            float(each.mean()), float(each.std(ddof=1)) if len(each) > 1 else None, bool(best[i]), i in worse
        )
        for i, each in enumerate(samples)
    ]
    return Row(instance, entries, len(tests) * min(test.smallest_p for test in tests) <= alpha or bool(worse))
