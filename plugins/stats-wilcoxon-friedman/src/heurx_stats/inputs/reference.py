"""The sense of a table, and the value that each instance's gaps are measured from."""

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Column, fold
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import is_among, listing
from heurx_stats.inputs.runs import Runs
from heurx_stats.methods.ranks import Floats
from heurx_stats.settings import Settings

SMALLEST = 1e-40
"""A gap from anything smaller could overflow."""


@attrs.frozen(eq=False)
class Reference:
    name: str
    values: Floats


def stated_sense(runs: Runs, settings: Settings) -> bool | None:
    """Whether to maximise, if the user or the runs say. Their sense is that of the objective only."""
    column = runs.table.find(*usual.SENSE)
    if column is None or _compares_other(settings):
        return settings.maximize
    senses = {fold(name)[:3] for name in runs.labels(column).names}
    if senses not in ({"min"}, {"max"}):
        problem = f"the column {column.name!r} of {column.source} holds {listing(runs.labels(column).names)}"
        raise InputError(problem, "compare runs that are all 'minimize' or all 'maximize'")
    if settings.maximize not in (None, senses == {"max"}):
        problem = (
            f"the runs in {column.source} {runs.labels(column).names[0]}, but the opposite was asked for"
        )
        raise InputError(problem, f"leave out --maximize and --minimize, or --ignore {column.name}")
    return senses == {"max"}


def reference_of(runs: Runs, settings: Settings, notes: list[str]) -> Reference | None:
    """One that was asked for must serve every instance. One that was only found is set aside if it cannot."""
    column = runs.table.column(settings.reference) if settings.reference else _found(runs, settings)
    if column is None:
        return None
    values = _per_instance(runs, column)
    unusable = np.flatnonzero(~(np.abs(values) >= SMALLEST))
    if not unusable.size:
        return Reference(column.name, values)
    state = (
        "0"
        if not np.isnan(values).any()
        else "missing"
        if np.isnan(values[unusable]).all()
        else "0 or missing"
    )
    names = listing(runs.instances.names[index] for index in unusable)
    problem = f"{column.name} is {state} for instance {names}, where a percentage gap has no meaning"
    if settings.reference:
        first = int(np.argmax(runs.instances.codes == unusable[0]))
        fix = f"correct it, or compare the values as given: --ignore {column.name} in place of --reference"
        raise runs.error(first, problem, fix)
    if not np.isnan(values).all():
        notes.append(f"The values are compared as given: the column {problem}.")
    return None


def check_beaten(
    reference: Reference, costs: Floats, slack: Floats, maximize: bool | None, notes: list[str]
) -> None:
    """`costs` is how much worse than the reference each score is. Mostly better means the wrong sense."""
    better, worse = int((costs < -slack).sum()), int((costs > slack).sum())
    if maximize is None and better > worse:
        raise InputError(
            f"{better:,} of {costs.size:,} results lie below {reference.name}, as if larger were better",
            "say --maximize, or --minimize if they do beat the reference",
        )
    if better:
        notes.append(f"{better:,} of {costs.size:,} results beat {reference.name}; their gaps are negative.")


def _compares_other(settings: Settings) -> bool:
    return bool(settings.objective) and not is_among(settings.objective, ["objective"])


def _found(runs: Runs, settings: Settings) -> Column | None:
    column = runs.table.find(*usual.REFERENCE)
    if column is None or column.name in runs.algorithms.names or _compares_other(settings):
        return None
    compared = runs.table.find(*usual.OBJECTIVE)
    return column if column.is_numeric and not (compared and is_among(compared.name, ["gap"])) else None


def _per_instance(runs: Runs, column: Column) -> Floats:
    given = runs.numbers(column)
    values = np.full(len(runs.instances.names), np.nan)
    filled = np.flatnonzero(~np.isnan(given))
    values[runs.instances.codes[filled]] = given[filled]
    if (others := filled[given[filled] != values[runs.instances.codes[filled]]]).size:
        run = int(others[0])
        both = f"{given[run]:.15g} and {values[runs.instances.codes[run]]:.15g}"
        problem = f"{column.name} is both {both} for instance {runs.instances[run]}"
        raise runs.error(run, problem, f"give one value per instance, or --ignore {column.name}")
    return values
