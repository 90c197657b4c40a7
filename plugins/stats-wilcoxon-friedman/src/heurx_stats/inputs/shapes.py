"""Reads runs from a long table, with a row per run, or from a wide one, with a column per algorithm."""

import unicodedata

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table, is_number
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import is_among, listing, match
from heurx_stats.inputs.runs import Runs, find
from heurx_stats.methods.labels import Labels
from heurx_stats.methods.ranks import Floats
from heurx_stats.settings import Settings

MAX_VALUE = 1e100
SINGLE_INSTANCE = "the instance"
_NO = ("false", "no", "0", "falso", "não", "n", "f", "infeasible")
_YES = ("true", "yes", "1", "verdadeiro", "sim", "y", "s", "t", "feasible", "")


def runs_of(table: Table, settings: Settings, notes: list[str]) -> Runs:
    """The runs that are to be compared. The table that they refer to lacks the ignored columns."""
    ignored = {name: table.find(name) for name in settings.ignore}
    kept = tuple(column for column in table.columns if column not in ignored.values())
    if not kept:
        raise InputError(f"every column of {table.source} is ignored", "ignore fewer")
    table = attrs.evolve(table, columns=kept)
    algorithm = find(table, settings.algorithm, usual.ALGORITHM)
    runs = _long(table, algorithm, settings, notes) if algorithm else _wide(table, settings, notes)
    names = runs.algorithms.names
    chosen = {match(name, names) for name in settings.only} or set(names)
    chosen -= {match(name, names) for name, column in ignored.items() if column is None}
    runs = runs.take(np.array([name in chosen for name in names])[runs.algorithms.codes])
    if totals := [name for name in runs.instances.names if is_among(name, usual.TOTALS)]:
        notes.append(f"Left out as a summary and no instance: {listing(totals)}.")
        runs = runs.take(
            np.array([name not in totals for name in runs.instances.names])[runs.instances.codes]
        )
    return runs


def _long(table: Table, algorithm: Column, settings: Settings, notes: list[str]) -> Runs:
    objective = find(table, settings.objective, usual.OBJECTIVE)
    if objective is None:
        raise InputError(
            f"{table.source} names algorithms in {algorithm.name!r}, but has no column 'objective'",
            f"choose one of {listing(table.names, 30)} with --objective; "
            "if the instances are the columns, transpose the table",
        )
    if not is_among(objective.name, ["objective", settings.objective]):
        notes.append(f"The column {objective.name} is compared; --objective chooses another.")
    if settings.maximize is None and is_among(objective.name, usual.GAINS) and not table.find(*usual.SENSE):
        raise InputError(f"larger seems better for {objective.name!r}", "say --maximize or --minimize")
    others = attrs.evolve(table, columns=tuple(c for c in table.columns if c not in (algorithm, objective)))
    instance = find(others, settings.instance, usual.INSTANCE)
    _require_instances(instance, others, settings)
    return Runs(
        table=table,
        rows=np.arange(len(table)),
        instances=_names(instance) if instance else Labels.of([SINGLE_INSTANCE] * len(table)),
        algorithms=_names(algorithm),
        objectives=_objectives(objective, table.find(*usual.FEASIBLE)),
    )


def _require_instances(instance: Column | None, others: Table, settings: Settings) -> None:
    """Runs on several instances must not pass for repeats on one, which would inflate the evidence."""
    known = (*usual.SEED, *usual.FEASIBLE, *usual.TIME, *settings.factor, "iterations", "evaluations")
    varying = (c.name for c in others.columns if not is_among(c.name, known) and len(set(c.cells)) > 1)
    if instance is None and (candidates := list(varying)):
        raise InputError(
            f"{others.source} has no column 'instance', but there is {listing(candidates)}",
            "name the column with --instance, or --ignore these if all runs are on one instance",
        )


def _wide(table: Table, settings: Settings, notes: list[str]) -> Runs:
    if settings.objective:
        raise InputError(f"{table.source} has no column 'algorithm'", "name it with --algorithm")
    seed = table.find(*usual.SEED)
    instance = find(table, settings.instance, usual.INSTANCE) or _first_if_names(table, seed, notes)
    given = [table.column(n) for n in (settings.reference, settings.size, settings.time) if n]
    roles = [instance, seed, *given, *map(table.find, settings.factor)]
    candidates = [column for column in table.columns if column not in roles]
    columns = [column for column in candidates if _holds_results(column, settings, table)]
    used = [*columns, None if settings.reference else table.find(*usual.REFERENCE)]
    if left := [column.name for column in candidates if column not in used and not settings.only]:
        notes.append(f"Not compared as algorithms: {listing(left, 30)}. --only chooses the columns.")
    _require_header(table, columns)
    unnamed = [SINGLE_INSTANCE] * len(table) if seed else [f"row {row + 1}" for row in range(len(table))]
    rows = np.tile(np.arange(len(table)), len(columns))
    return Runs(
        table=table,
        rows=rows,
        instances=(_names(instance) if instance else Labels.of(unnamed)).take(rows),
        algorithms=Labels(tuple(c.name for c in columns), np.repeat(np.arange(len(columns)), len(table))),
        objectives=np.concatenate([_objectives(column, None) for column in columns]),
    )


def _first_if_names(table: Table, seed: Column | None, notes: list[str]) -> Column | None:
    first = table.columns[0]
    if first is seed or (first.is_numeric and not (_counts_rows(first) and len(table.columns) > 2)):
        return None
    if first.is_numeric:
        notes.append(f"The column {first.name} counts the rows, so it is taken to name the instances.")
    return first


def _counts_rows(column: Column) -> bool:
    start = 0 if column.cells[0] == "0" else 1
    return len(column.cells) > 1 and all(cell == str(row) for row, cell in enumerate(column.cells, start))


def _holds_results(column: Column, settings: Settings, table: Table) -> bool:
    if settings.only:
        return column.name in {match(name, table.names) for name in settings.only}
    if is_among(column.name, (*usual.REFERENCE, *usual.SIZE, *usual.TIME, *usual.TOTALS, *usual.FEASIBLE)):
        return False
    if column is table.columns[0] and column.name == "1" and _counts_rows(column):
        return False
    # A few numbers among words such as "timeout" are results too, and the words must be pointed out.
    return column.is_numeric or bool(column.missing.all()) or any(map(is_number, column.cells))


def _require_header(table: Table, columns: list[Column]) -> None:
    names = [column.name for column in columns]
    if not names:
        fix = "give a column of numbers per algorithm, or the columns instance, algorithm and objective"
        raise InputError(f"{table.source} has no results among its columns {listing(table.names)}", fix)
    if len(set(names)) < len(names):
        table.column(next(name for name in names if names.count(name) > 1))
    if all(map(is_number, names)) and not table.find(*usual.INSTANCE):
        raise InputError(
            f"{table.source} seems to have no header: it starts with {listing(table.names)}",
            "add a row that names the columns, with 'instance' above the instances",
        )


def _names(column: Column) -> Labels:
    labels = Labels.of(column.cells)
    if "" in labels.names:
        raise column.error(column.cells.index(""), "the name is missing", "fill it in, or remove the row")
    # An accent can be stored in two ways that look the same.
    composed = Labels.of([unicodedata.normalize("NFC", name) for name in labels.names])
    return Labels(composed.names, composed.codes[labels.codes])


def _objectives(column: Column, feasible: Column | None) -> Floats:
    values = column.numbers(allow_missing=True)
    if (huge := np.flatnonzero(np.abs(values) > MAX_VALUE)).size:
        problem = f"{values[huge[0]]:g} is beyond the limit of {MAX_VALUE:g}"
        raise column.error(int(huge[0]), problem, "leave the cell empty if the run found no solution")
    if feasible:
        flags = Labels.of(feasible.cells)
        if odd := [flag for flag in flags.names if flag.lower() not in (*_YES, *_NO)]:
            raise feasible.error(
                feasible.cells.index(odd[0]), f"{odd[0]!r} is unclear", "write true or false"
            )
        values[np.array([flag.lower() in _NO for flag in flags.names])[flags.codes]] = np.nan
    return values
