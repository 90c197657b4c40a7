"""How the gap depends on each factor of an algorithm."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from heurx.errors import InputError
from heurx_report.analysis.runs import Runs
from heurx_report.analysis.trace import Floats
from heurx_stats import Factorial, analyse_factors


@attrs.frozen(kw_only=True, eq=False)
class Effect:
    """`variants` has a row for each setting of the other factors, and like `gaps` a column for each level.

    `gaps` has a row for each of `instances`: those with a result from all these variants. `cells` has
    the mean gap of each of the `variants`.
    """

    algorithm: str
    factor: str
    levels: list[str]
    variants: list[list[int]]
    instances: list[int]
    gaps: Floats
    cells: Floats

    @property
    def best_setting(self) -> int:
        """The row of `variants` that has the best cell."""
        return int(self.cells.min(axis=1).argmin())


def effects(runs: Runs) -> Iterator[Effect]:
    means = runs.means(runs.gaps)
    for algorithm, members in families(runs).items():
        for factor in dict.fromkeys(name for member in members for name in runs.variants[member].levels):
            levels, variants = _crossed(runs, members, factor)
            complete = np.flatnonzero(~np.isnan(means[:, np.ravel(variants)]).any(axis=1))
            if len(levels) > 1 and complete.size:
                yield Effect(
                    algorithm=algorithm,
                    factor=factor,
                    levels=levels,
                    variants=variants,
                    instances=complete.tolist(),
                    gaps=means[complete][:, variants].mean(axis=1),
                    cells=means[complete][:, variants].mean(axis=0),
                )


def factorials(runs: Runs, found: Sequence[Effect], alpha: float) -> Iterator[tuple[str, Factorial]]:
    """An analysis of all of an algorithm's factors if they are fully crossed, and otherwise one of each."""
    for algorithm, members in families(runs).items():
        own = [effect for effect in found if effect.algorithm == algorithm]
        crossed = bool(own) and math.prod(len(effect.levels) for effect in own) == len(members)
        for group in [own] if crossed else [[effect] for effect in own]:
            rows = np.flatnonzero(runs.usable & np.isin(runs.variant, group[0].variants))
            levels = [runs.variants[variant].levels for variant in runs.variant[rows].tolist()]
            factors = {e.factor: [str(each.get(e.factor, "default")) for each in levels] for e in group}
            with suppress(InputError):
                analysis = analyse_factors(runs.gaps[rows], factors, runs.instance[rows].tolist(), alpha)
                yield algorithm if crossed else f"{algorithm}, {group[0].factor}", analysis


def families(runs: Runs) -> dict[str, list[int]]:
    """The variants with results, of each algorithm that has several."""
    members = defaultdict(list)
    for variant in np.flatnonzero(runs.has_results).tolist():
        members[runs.variants[variant].algorithm].append(variant)
    return {algorithm: variants for algorithm, variants in members.items() if len(variants) > 1}


def _crossed(runs: Runs, members: Sequence[int], factor: str) -> tuple[list[str], list[list[int]]]:
    """Only settings of the other factors that were run with every level count.

    Where one factor at a time was varied, the base level would otherwise carry the other factors' effects.
    """
    settings: dict[str, dict[str, int]] = defaultdict(dict)
    values: dict[str, Any] = {}
    for member in members:
        others = dict(runs.variants[member].levels)
        level = others.pop(factor, "default")
        values[str(level)] = level
        settings[repr(sorted(others.items()))][str(level)] = member
    levels = max((list(row) for row in settings.values()), key=len)
    if all(isinstance(values[level], int | float) for level in levels):
        levels.sort(key=values.__getitem__)
    return levels, [
        [row[level] for level in levels] for row in settings.values() if row.keys() >= set(levels)
    ]
