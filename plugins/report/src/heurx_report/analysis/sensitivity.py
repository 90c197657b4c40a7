"""How the gap depends on each factor of an algorithm."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from heurx.errors import InputError
from heurx_report.analysis.runs import Runs
from heurx_report.analysis.trace import Floats
from heurx_stats import Anova, Factorial, analyse_factor, analyse_factors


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
    anova: Anova | None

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
                    anova=_anova(runs, variants, complete.tolist()),
                )


def factorials(runs: Runs, alpha: float) -> dict[str, Factorial]:
    """Of each algorithm whose factors, two or more, are fully crossed."""
    found = {}
    for algorithm, members in families(runs).items():
        rows = np.flatnonzero(runs.usable & np.isin(runs.variant, members))
        levels = {member: runs.variants[member].levels for member in members}
        names = dict.fromkeys(name for each in levels.values() for name in each)
        varied = [name for name in names if len({str(each.get(name)) for each in levels.values()}) > 1]
        factors = {
            name: [levels[v].get(name, "default") for v in runs.variant[rows].tolist()] for name in varied
        }
        with suppress(InputError):
            if len(varied) > 1:
                named = {name: list(map(str, column)) for name, column in factors.items()}
                found[algorithm] = analyse_factors(
                    runs.gaps[rows], named, runs.instance[rows].tolist(), alpha
                )
    return found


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


def _anova(runs: Runs, variants: list[list[int]], instances: list[int]) -> Anova | None:
    level = np.full(len(runs.variants), -1)
    level[variants] = np.arange(len(variants[0]))
    rows = runs.usable & (level[runs.variant] >= 0) & np.isin(runs.instance, instances)
    # Too few runs leave nothing to estimate the error from.
    with suppress(InputError):
        return analyse_factor(
            runs.gaps[rows], level[runs.variant[rows]].tolist(), runs.instance[rows].tolist()
        )
    return None
