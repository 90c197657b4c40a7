"""Reads runs from a long table, with a row per run, or from a wide one, with a column per algorithm."""

from collections.abc import Sequence

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table, words
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs import instances, rows, wide
from heurx_stats.inputs.columns import is_among, listing, match
from heurx_stats.inputs.instances import SINGLE_INSTANCE, instance_names, names_in, stated_instances
from heurx_stats.inputs.printed import Percentages
from heurx_stats.inputs.runs import Runs, find
from heurx_stats.inputs.terms import STATISTICS, is_gain, is_measure, split_heading
from heurx_stats.methods.labels import Labels
from heurx_stats.methods.ranks import Floats
from heurx_stats.settings import Settings

MAX_VALUE = 1e100
_NO = ("false", "no", "0", "falso", "não", "n", "f", "infeasible")
_YES = ("true", "yes", "1", "verdadeiro", "sim", "y", "s", "t", "feasible", "")


def runs_of(table: Table, settings: Settings, notes: list[str]) -> Runs:
    """The runs that are to be compared. The table that they refer to lacks the ignored columns."""
    ignored = {name: table.find(name) for name in settings.ignore}
    table = _without(table, list(ignored.values()))
    if not table.columns:
        raise InputError(f"every column of {table.source} is ignored", "ignore fewer")
    table, measure = _only_runs(table, settings, notes)
    algorithm = algorithm_column(table, settings)
    if algorithm:
        runs = _long(table, algorithm, measure, settings, notes)
    else:
        runs = _wide(table, measure, settings, notes)
    return chosen(runs, settings.only, [name for name, column in ignored.items() if column is None])


def chosen(runs: Runs, only: Sequence[str], ignored: Sequence[str]) -> Runs:
    names = runs.algorithms.names
    kept = ({match(name, names) for name in only} or set(names)) - {match(name, names) for name in ignored}
    return runs.take(np.array([name in kept for name in names])[runs.algorithms.codes])


def algorithm_column(table: Table, settings: Settings) -> Column | None:
    """A column called `model` may as well name instances, so it counts only beside one that does."""
    found = find(table, settings.algorithm, usual.ALGORITHM)
    doubtful = table.find(*usual.PERHAPS_ALGORITHM)
    is_long = doubtful and not doubtful.is_numeric and find(table, settings.objective, usual.OBJECTIVE)
    return found or (doubtful if is_long and (settings.instance or table.find(*usual.INSTANCE)) else None)


def _only_runs(table: Table, settings: Settings, notes: list[str]) -> tuple[Table, str]:
    """Without the rows of summaries and of other measures; and the measure that is left, if rows name it."""

    def roles(table: Table) -> list[Column | None]:
        algorithm = algorithm_column(table, settings)
        names = _instance_columns(_without(table, [algorithm]), settings, is_wide=algorithm is None)
        others = [table.find(*usual.SENSE), *map(table.find, settings.factor)]
        return [names[0] if names else None, algorithm, *names, *others]

    if names := roles(table)[0]:
        table = rows.with_measures_apart(table, names)
    if column := rows.measure_column(table, roles(table)):
        table = rows.filled_down(table, table.columns[: table.columns.index(column)])
    if names := roles(table)[0]:
        table = rows.without_summaries(table, names, notes)
    if not len(table):
        raise InputError(f"{table.source} has only rows that sum up others", "give a row for each instance")
    column = rows.measure_column(table, roles(table))
    return rows.of_one_measure(table, column, settings.measure, notes) if column else (table, "")


def _instance_columns(table: Table, settings: Settings, is_wide: bool) -> list[Column]:
    """In a wide table, a first column of text names the instances, and so does one that counts the rows."""
    if named := stated_instances(table, settings.instance) or [*filter(None, [table.find(*usual.INSTANCE)])]:
        return named
    if not is_wide or is_among(table.columns[0].name, (*usual.SEED, *usual.MEASURE)):
        return []
    first = table.columns[0]
    if (
        first.is_numeric
        and len(table.columns) > 3
        and _counts_rows(first)
        and not table.columns[1].is_numeric
    ):
        return [table.columns[1]]
    return [first] if not first.is_numeric or (_counts_rows(first) and len(table.columns) > 2) else []


def _long(table: Table, algorithm: Column, measure: str, settings: Settings, notes: list[str]) -> Runs:
    objective = find(table, settings.objective or ("" if measure else settings.measure), usual.OBJECTIVE)
    if objective is None:
        raise InputError(
            f"{table.source} names algorithms in {algorithm.name!r}, but has no column 'objective'",
            f"choose one of {listing(table.names, 30)} with --objective; "
            "if the instances are the columns, transpose the table",
        )
    if not is_among(objective.name, ["objective", settings.objective]):
        notes.append(f"The column {objective.name} is compared; --objective chooses another.")
    _require_sense(measure or objective.name, table, settings)
    rest = _without(table, [algorithm, objective, *map(table.find, settings.factor)])
    columns = _instance_columns(_without(table, [algorithm, objective]), settings, is_wide=False)
    algorithms, others = names_in(algorithm), _without(rest, columns).columns
    if columns:
        names = _instances(columns, others, algorithms, table, settings)
    else:
        instances.refuse_unnamed_instances(others)
        names = Labels.of([SINGLE_INSTANCE] * len(table))
    return Runs(
        table=_with_usable_reference(table, [objective], measure, settings, notes),
        rows=np.arange(len(table)),
        instances=names,
        algorithms=algorithms,
        objectives=_objectives(objective, table.find(*usual.FEASIBLE)),
    )


def _wide(table: Table, measure: str, settings: Settings, notes: list[str]) -> Runs:
    seed, columns = table.find(*usual.SEED), _instance_columns(table, settings, is_wide=True)
    if columns and columns[0].is_numeric and not (settings.instance or table.find(*usual.INSTANCE)):
        notes.append(f"The column {columns[0].name} counts the rows, so it is taken to name the instances.")
    given = [table.column(n) for n in (settings.reference, settings.size, settings.time) if n]
    candidates = _without(table, [*columns, seed, *given, *map(table.find, settings.factor)]).columns
    results, measure = _results(table, candidates, measure, settings)
    compared = [column for _, column in results]
    reference = None if settings.reference else table.find(*usual.REFERENCE)
    left = [column for column in candidates if column not in (*compared, reference)]
    if left and not settings.only:
        notes.append(
            f"Not compared as algorithms: {listing((c.name for c in left), 30)}. --only chooses the columns."
        )
    _require_sense(measure, table, settings)
    facts = [c for c in left if not wide.holds_numbers(c) or is_among(c.name, (*usual.SIZE, *usual.FACTS))]
    if columns:
        names = _instances(columns, facts, None, table, settings)
    else:
        (instances.refuse_unnamed_instances if seed else instances.refuse_runs_as_instances)(facts)
        names = Labels.of([SINGLE_INSTANCE if seed else f"row {row + 1}" for row in range(len(table))])
    table = _without(table, [column for column in left if is_among(column.name, usual.OBJECTIVE)])
    each = np.tile(np.arange(len(table)), len(results))
    return Runs(
        table=_with_usable_reference(table, compared, measure, settings, notes),
        rows=each,
        instances=names.take(each),
        algorithms=Labels(tuple(name for name, _ in results), np.repeat(np.arange(len(results)), len(table))),
        objectives=np.concatenate([_objectives(column, None) for column in compared]),
    )


def _results(
    table: Table, candidates: Sequence[Column], measure: str, settings: Settings
) -> tuple[list[tuple[str, Column]], str]:
    """`measure` is the one that the rows were chosen by, if they were."""
    wanted = settings.objective or ("" if measure else settings.measure)
    if settings.objective and table.find(settings.objective):
        raise InputError(f"{table.source} has no column 'algorithm'", "name it with --algorithm")
    only = {name.casefold() for name in settings.only}
    results = [(column.name, column) for column in candidates if column.name.casefold() in only]
    if not only or wanted or {name.casefold() for name, _ in results} != only:
        usable = [c for c in candidates if not (c is table.columns[0] and _is_index(c))]
        results, in_headings = wide.result_columns(usable, wanted)
        measure = measure or in_headings
    if not results:
        fix = "give a column of numbers per algorithm, or the columns instance, algorithm and objective"
        raise InputError(f"{table.source} has no results among its columns {listing(table.names)}", fix)
    names = [name for name, _ in results]
    if repeated := [name for name in names if names.count(name) > 1]:
        problem = f"{table.source} has {names.count(repeated[0])} columns named {repeated[0]!r}"
        raise InputError(problem, "rename all but one")
    if not only:
        wide.doubt_descriptors([column for _, column in results])
    return results, measure


def _instances(
    columns: list[Column],
    others: Sequence[Column],
    algorithms: Labels | None,
    table: Table,
    settings: Settings,
) -> Labels:
    names = instance_names(columns)
    if sizes := [] if settings.instance else instances.sizes_that_tell_apart(names, others, algorithms):
        names = instance_names([*columns, *sizes])
    # Where there are seeds, screening finds the rows that are no repeats.
    if not table.find(*usual.SEED):
        cells = names.codes * len(algorithms.names) + algorithms.codes if algorithms else names.codes
        instances.refuse_mixed_repeats(cells, others)
    return names


def _require_sense(measure: str, table: Table, settings: Settings) -> None:
    if settings.maximize is None and is_gain(measure) and not table.find(*usual.SENSE):
        raise InputError(f"larger seems better for {measure!r}", "say --maximize or --minimize")


def _with_usable_reference(
    table: Table, compared: Sequence[Column], measure: str, settings: Settings, notes: list[str]
) -> Table:
    """An optimum is no base for percentages, gaps or times."""
    reference = table.find(*usual.REFERENCE)
    is_relative = isinstance(compared[0], Percentages) and not isinstance(reference, Percentages)
    said = set(words(split_heading(measure)[1] if is_measure(measure) else measure))
    is_other = not said <= STATISTICS | {word for name in usual.ABSOLUTE for word in words(name)}
    if settings.reference or reference is None or reference in compared or not (is_relative or is_other):
        return table
    notes.append(f"The values are compared as given, and not with {reference.name}; --reference uses it.")
    return _without(table, [reference])


def _without(table: Table, columns: Sequence[Column | None]) -> Table:
    return attrs.evolve(table, columns=tuple(column for column in table.columns if column not in columns))


def _is_index(column: Column) -> bool:
    return is_among(column.name, ["1", "#", "index", "unnamed 0", "no"]) and _counts_rows(column)


def _counts_rows(column: Column) -> bool:
    start = 0 if column.cells[0] == "0" else 1
    return len(column.cells) > 1 and all(cell == str(row) for row, cell in enumerate(column.cells, start))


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
