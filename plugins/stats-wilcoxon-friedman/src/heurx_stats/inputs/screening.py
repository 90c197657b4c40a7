"""Finds missing and repeated runs. Whatever is left out is named."""

import numpy as np

from heurx.errors import InputError
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import listing
from heurx_stats.inputs.runs import Runs
from heurx_stats.methods.labels import Indices
from heurx_stats.settings import Settings

MAX_ALGORITHMS = 300
_DROP = "fill in the results, or leave out what is incomplete with --incomplete drop"


def screen(runs: Runs, settings: Settings, notes: list[str]) -> Runs:
    """Runs that all have a result, with every algorithm on every instance."""
    algorithms = runs.algorithms.names
    if not 2 <= len(algorithms) <= MAX_ALGORITHMS:
        raise InputError(
            f"{runs.table.source} has {len(algorithms):,} algorithm(s) to compare: {listing(algorithms)}",
            f"give 2 to {MAX_ALGORITHMS}; --only chooses some, and --algorithm names their column",
        )
    instances = runs.instances.names
    runs = _without_repeats(_without_failures(runs, settings, notes), settings, notes)
    if lost := [name for name in algorithms if name not in runs.algorithms.names]:
        raise InputError(f"{runs.table.source} has no result at all for {listing(lost)}", "--ignore it")
    runs = _without_holes(runs, settings)
    kept = set(runs.instances.names)
    if dropped := [name for name in instances if name not in kept]:
        notes.append(
            f"Instances left out because an algorithm has no result: {listing(dropped, len(dropped))}."
        )
    return runs


def cells_of(runs: Runs) -> Indices:
    """A number for each run's instance and algorithm, which counts along the rows of a wide table."""
    return runs.instances.codes * len(runs.algorithms.names) + runs.algorithms.codes


def _without_failures(runs: Runs, settings: Settings, notes: list[str]) -> Runs:
    failed = np.isnan(runs.objectives)
    if not failed.any():
        return runs
    places = np.flatnonzero(failed)
    distinct = places[np.sort(np.unique(cells_of(runs)[places], return_index=True)[1])]
    names = listing(map(runs.describe, distinct.tolist()))
    if settings.incomplete == "error":
        raise runs.error(int(places[0]), f"a result is missing or infeasible for {names}", _DROP)
    notes.append(
        f"Left out {len(places):,} missing or infeasible result(s), which flatters those who failed: {names}."
    )
    return runs.take(~failed)


def _without_repeats(runs: Runs, settings: Settings, notes: list[str]) -> Runs:
    """A seed's second row is no new evidence, or else belongs to another configuration."""
    seed = runs.table.find(*usual.SEED)
    if seed is None:
        return runs
    factors = filter(None, map(runs.table.find, settings.factor))
    keys = np.array([cells_of(runs), *(runs.labels(column).codes for column in (seed, *factors))])
    order = np.lexsort(keys)
    again = (np.diff(keys[:, order]) == 0).all(axis=0) & ~seed.missing[runs.rows[order[1:]]]
    earlier, later = order[:-1][again], order[1:][again]
    if (clashes := np.flatnonzero(runs.objectives[earlier] != runs.objectives[later])).size:
        first, second = int(earlier[clashes[0]]), int(later[clashes[0]])
        raise runs.error(
            second,
            f"{runs.describe(second)} has another result for {seed.name} {seed.cells[runs.rows[second]]} "
            f"at {runs.place(first)}",
            "give each configuration its own name, name the column that differs with --factor, "
            f"or count both runs with --ignore {seed.name}",
        )
    if not later.size:
        return runs
    notes.append(f"Counted once: {len(later):,} repeated run(s), such as {runs.describe(int(later[0]))}.")
    return runs.take(~np.isin(np.arange(len(order)), later))


def _without_holes(runs: Runs, settings: Settings) -> Runs:
    algorithms = runs.algorithms.names
    cells = np.unique(cells_of(runs))
    complete = np.bincount(cells // len(algorithms)) == len(algorithms)
    if complete.all():
        return runs
    if settings.incomplete == "drop" and complete.any():
        return runs.take(complete[runs.instances.codes])
    holes = []
    for instance in np.flatnonzero(~complete)[:5].tolist():
        absent = ~np.isin(instance * len(algorithms) + np.arange(len(algorithms)), cells)
        holes.append(
            f"{listing(algorithms[a] for a in np.flatnonzero(absent))} on {runs.instances.names[instance]}"
        )
    raise InputError(
        f"{runs.table.source} is incomplete for {(~complete).sum():,} instance(s): "
        f"there is no result for {'; '.join(holes)}",
        _DROP if complete.any() else "run all algorithms on the same instances, or choose some with --only",
    )
