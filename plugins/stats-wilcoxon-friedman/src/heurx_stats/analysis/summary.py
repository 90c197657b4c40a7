"""The four summary measures, which describe the table and test nothing."""

from collections.abc import Mapping

import attrs
import numpy as np

from heurx_stats.choices import TOLERANCE
from heurx_stats.inputs.scores import Scores
from heurx_stats.methods.ranks import average_ranks
from heurx_stats.methods.utility import expected_utility
from heurx_stats.settings import Settings


@attrs.frozen(kw_only=True)
class Summary:
    """Gaps and ratios are to the reference, or else to each instance's best; None if that is ever 0."""

    best_or_tied: int
    mean_gap_percent: float | None
    mean_rank: float
    worst_ratio: float | None
    expected_utility: float | None
    mean_objective: float
    runs: int


def summarise(scores: Scores, settings: Settings) -> dict[str, Summary]:
    best = (scores.ranks == scores.ranks.min(axis=1, keepdims=True)).sum(axis=0)
    utility = settings.utility_alpha, settings.utility_beta, settings.utility_t
    summary = {}
    for index, name in enumerate(scores.algorithms):
        gaps = None if scores.gaps is None else scores.gaps[:, index]
        summary[name] = Summary(
            best_or_tied=int(best[index]),
            mean_gap_percent=None if gaps is None else float(gaps.mean()),
            mean_rank=float(scores.ranks[:, index].mean()),
            worst_ratio=None if gaps is None else 1 + float(gaps.max()) / (-100 if scores.maximize else 100),
            expected_utility=None if gaps is None else expected_utility(gaps, *utility),
            mean_objective=float(scores.values[:, index].mean()),
            runs=int(scores.runs[:, index].sum()),
        )
    return summary


def dominant(summary: Mapping[str, Summary], scores: Scores) -> str | None:
    """The only algorithm that no other beats on any of the four measures, if there is one."""
    if scores.gaps is None or scores.samples:
        return None
    counted = np.array([[-each.best_or_tied, each.mean_rank] for each in summary.values()]).T
    costs = np.vstack([counted, scores.gaps.mean(axis=0), scores.gaps.max(axis=0)])
    ranks = average_ranks(costs, TOLERANCE * np.abs(costs))
    leaders = np.flatnonzero((ranks == ranks.min(axis=1, keepdims=True)).all(axis=0))
    return scores.algorithms[int(leaders[0])] if len(leaders) == 1 else None
