"""Settings that a tuner sampled. Unlike a grid's, no two need differ in one factor only."""

from typing import Any

import attrs
import numpy as np

from heurx_report.analysis.runs import Runs, mean_of
from heurx_report.analysis.trace import Floats, Mask

_FEWEST = 4


@attrs.frozen(eq=False)
class Trials:
    """`levels` has the values of the options, the most tried first. A dropped trial is not `finished`."""

    levels: dict[str, dict[int, Any]]
    regrets: Floats
    finished: Mask


def trials_of(runs: Runs, variants: list[int]) -> Trials:
    """A regret is the gap beyond the best trial's, instance by instance, since dropped ones saw fewer."""
    gaps = runs.means(runs.gaps)[:, variants]
    counts = np.bincount(runs.variant)[variants]
    levels: dict[str, dict[int, Any]] = {}
    for trial, variant in enumerate(variants):
        for factor, level in runs.variants[variant].levels.items():
            levels.setdefault(factor, {})[trial] = level
    varied = {}
    for factor, each in sorted(levels.items(), key=lambda item: -len(item[1])):
        if len(each) >= _FEWEST and len(set(map(str, each.values()))) > 1:
            is_choice = any(isinstance(level, str | bool) for level in each.values())
            varied[factor] = dict.fromkeys(range(len(variants)), "not set") | each if is_choice else each
    return Trials(varied, mean_of(gaps - np.fmin.reduce(gaps, axis=1, keepdims=True)), counts == counts.max())
