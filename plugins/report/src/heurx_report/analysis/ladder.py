"""Many targets at once, as in the COCO platform: the share reached over time, and expected running times."""

import math

import numpy as np

from heurx_report.analysis.runs import Runs, known, quotient
from heurx_report.analysis.trace import Floats

STEPS_A_DECADE, _MOST_DECADES = 5, 6
_TOLERANCE = 1e-9


class Ladder:
    """`gaps` are the targets, from easy to hard, and `goals` their costs on each instance."""

    def __init__(self, runs: Runs) -> None:
        final = known(runs.gaps)
        positive = final[final > 0] if (final > 0).any() else np.array([0.01, 1.0])
        top = math.ceil(math.log10(positive.max())) + 1
        bottom = max(math.floor(math.log10(positive.min())), top - _MOST_DECADES)
        exponents = np.arange(top * STEPS_A_DECADE, bottom * STEPS_A_DECADE - 1, -1) / STEPS_A_DECADE
        self.gaps: Floats = np.append(10.0**exponents, [0.0] * bool((final <= 0).any()))
        self.round = [*range(0, len(exponents), STEPS_A_DECADE), *range(len(exponents), len(self.gaps))]
        sizes = np.abs(runs.bases)[:, None]
        allowed = self.gaps * sizes / 100 if runs.relative else self.gaps
        self.goals = runs.direction * runs.bases[:, None] + allowed + _TOLERANCE * sizes


class Attainment:
    """One variant's efforts to each target on one clock. A matrix has a row for each of its runs."""

    def __init__(self, efforts: Floats, spent: Floats, instances: np.ndarray, moments: Floats) -> None:
        reached, count = np.isfinite(efforts), int(instances.max()) + 1
        self.moments = moments
        # The last moment is the end of the longest run, and traces round their times.
        times = np.minimum(np.sort(efforts[reached]), moments[-1])
        self.shares: Floats = times.searchsorted(moments, "right") / efforts.size
        self.runs = np.bincount(instances, minlength=count)
        self.successes, total = np.zeros((2, count, efforts.shape[1]))
        np.add.at(self.successes, instances, reached)
        np.add.at(total, instances, np.where(reached, efforts, np.nan_to_num(spent)[:, None]))
        self.expected: Floats = np.where(self.successes > 0, quotient(total, self.successes), np.inf)
