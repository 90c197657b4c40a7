"""The analyses that use further columns: a factor's effect, and the growth of time with size."""

import numpy as np

from heurx.errors import InputError
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.runs import Runs
from heurx_stats.inputs.scores import Scores
from heurx_stats.methods.anova import Anova, analyse_factor
from heurx_stats.methods.factorial import Factorial, analyse_factors
from heurx_stats.methods.labels import Labels
from heurx_stats.methods.regression import Regression, regress_time
from heurx_stats.settings import Settings


def factor_effect(name: str, runs: Runs, scores: Scores, notes: list[str]) -> Anova:
    """Runs for which the factor has no level, such as those of another search, are left out."""
    levels = _levels(name, runs)
    kept = np.flatnonzero(np.array([bool(level) for level in levels.names])[levels.codes])
    if len(kept) < len(runs.rows):
        notes.append(
            f"The analysis of {name} leaves out {len(runs.rows) - len(kept):,} runs without a level."
        )
    instances = runs.instances.codes[kept]
    values = scores.as_tested(runs.objectives[kept], instances)
    return analyse_factor(values, [levels.names[code] for code in levels.codes[kept]], instances.tolist())


def crossed_factors(runs: Runs, scores: Scores, settings: Settings, notes: list[str]) -> Factorial | None:
    """The cells and interactions of several factors, among the runs that have a level of each."""
    if len(settings.factor) < 2:
        return None
    labels = {name: _levels(name, runs) for name in settings.factor}
    kept = np.flatnonzero(
        np.all([np.array(each.names)[each.codes] != "" for each in labels.values()], axis=0)
    )
    factors = {name: [each[row] for row in kept.tolist()] for name, each in labels.items()}
    instances = runs.instances.codes[kept]
    try:
        values = scores.as_tested(runs.objectives[kept], instances)
        return analyse_factors(values, factors, instances.tolist(), settings.alpha)
    except InputError:
        notes.append("The factors are not crossed on any instance, so each is analysed alone.")
        return None


def _levels(name: str, runs: Runs) -> Labels:
    return runs.algorithms if name.lower() == "algorithm" else runs.labels(runs.table.column(name))


def time_growth(runs: Runs, settings: Settings) -> dict[str, Regression]:
    """A power law for each algorithm, through its mean time on each instance."""
    if len(np.unique(runs.rows)) < len(runs.rows):
        problem = f"{runs.table.source} has a column per algorithm, so it gives no time for each"
        raise InputError(problem, "use a row per run, with instance, algorithm, objective, size and seconds")
    size = runs.table.column(*([settings.size] if settings.size else usual.SIZE))
    time = runs.table.column(*([settings.time] if settings.time else usual.TIME))
    sizes, times = runs.numbers(size), runs.numbers(time)
    for column, values in (size, sizes), (time, times):
        if (bad := np.flatnonzero(~(values > 0))).size:
            row = int(runs.rows[bad[0]])
            raise column.error(row, f"{column.cells[row]!r} has no logarithm", "give a positive number")
    growth = {}
    for index, name in enumerate(runs.algorithms.names):
        own = runs.algorithms.codes == index
        instances = runs.instances.take(own)
        growth[name] = regress_time(instances.means(sizes[own]), instances.means(times[own]), settings.alpha)
    return growth
