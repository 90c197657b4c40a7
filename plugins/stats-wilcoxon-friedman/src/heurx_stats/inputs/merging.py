"""Runs from several sources, such as a study and another solver's table, as one long table."""

from collections.abc import Sequence
from pathlib import PurePath

import attrs

from heurx.errors import InputError
from heurx.files import Column, Table, read_table
from heurx.options import configure
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import listing
from heurx_stats.inputs.runs import Runs
from heurx_stats.inputs.shapes import algorithm_column, chosen, runs_of
from heurx_stats.methods.labels import Labels
from heurx_stats.settings import Settings

_COLUMN_OPTIONS = ("instance", "algorithm", "objective", "reference", "time", "size")
_SUFFIXES = (".tsp", ".atsp", ".vrp", ".txt", ".dat", ".csv", ".xlsx", ".gz")


@attrs.frozen(eq=False, slots=False, kw_only=True)
class _Gathered(Column):
    """A column whose errors point at each run's own file and line."""

    origins: Sequence[tuple[Runs, int]] = attrs.field(repr=False)

    def place(self, row: int) -> str:
        runs, run = self.origins[row]
        return runs.place(run)


def merged_runs(tables: Sequence[Table], settings: Settings, notes: list[str]) -> Runs:
    """An option that names a column applies to the sources that have it."""
    _check_named_columns(tables, settings)
    parts = [_runs_in(table, tables, settings, notes) for table in tables if not _is_ignored(table, settings)]
    if not parts:
        raise InputError("every source is ignored", "ignore fewer")
    source = listing(table.source for table in tables)
    roles = {
        "seed": usual.SEED,
        "sense": () if settings.objective else usual.SENSE,
        settings.reference or "reference": [settings.reference] if settings.reference else usual.REFERENCE,
        settings.time or "seconds": [settings.time] if settings.time else usual.TIME,
        settings.size or "size": [settings.size] if settings.size else usual.SIZE,
        **{name: [name] for name in settings.factor if name.lower() != "algorithm"},
    }
    columns: dict[str, list[object]] = {
        "instance": _instances(parts),
        "algorithm": [runs.algorithms[run] for runs in parts for run in range(len(runs.rows))],
        "objective": [value for runs in parts for value in runs.objectives.tolist()],
    }
    for name, headings in roles.items():
        if any(runs.table.find(*headings) for runs in parts):
            columns[name] = [cell for runs in parts for cell in _cells(runs, runs.table.find(*headings))]
    _share_facts(columns, settings.size or "size")
    table, origins = read_table(columns, name=source), [(r, run) for r in parts for run in range(len(r.rows))]
    gathered = (_Gathered(**attrs.asdict(c, recurse=False), origins=origins) for c in table.columns)
    table = attrs.evolve(table, columns=tuple(gathered))
    runs = Runs(
        table=table,
        rows=Labels.of(range(len(table))).codes,
        instances=Labels.of(columns["instance"]),
        algorithms=Labels.of(columns["algorithm"]),
        objectives=table.column("objective").numbers(allow_missing=True),
    )
    names = [name for part in parts for name in part.algorithms.names]
    if shared := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        notes.append(f"The runs of {listing(shared)} in several sources count as one algorithm's.")
    ignored = [name for name in settings.ignore if not any(table.find(name) for table in tables)]
    return chosen(runs, settings.only, ignored)


def _check_named_columns(tables: Sequence[Table], settings: Settings) -> None:
    for name in filter(None, (getattr(settings, option) for option in _COLUMN_OPTIONS)):
        if not any(table.find(name) for table in tables) and "," not in name:
            tables[0].column(name)
    # Beside an objective, the column is another measure, which the other sources must have too.
    if settings.objective and any(t.find(settings.objective) and t.find("objective") for t in tables):
        for table in tables:
            table.column(settings.objective)


def _is_ignored(table: Table, settings: Settings) -> bool:
    """Whether nothing is left of it but the names of its instances."""
    return (
        bool(settings.ignore) and len(table.columns) - len({*map(table.find, settings.ignore)} - {None}) < 2
    )


def _runs_in(table: Table, tables: Sequence[Table], settings: Settings, notes: list[str]) -> Runs:
    absent = {o: "" for o in _COLUMN_OPTIONS if not table.find(getattr(settings, o).partition(",")[0])}
    states_sense = any(other.find(*usual.SENSE) for other in tables)
    changes = {
        "only": [name for name in settings.only if table.find(name)],
        "ignore": [name for name in settings.ignore if table.find(name)],
        # The sense is settled on all the runs together.
        "maximize": False if states_sense else settings.maximize,
    }
    own = configure(settings, {**absent, **changes}, "compare")
    if not algorithm_column(table, own) and table.find(own.objective, *usual.OBJECTIVE):
        name = attrs.evolve(
            table.columns[0], name="algorithm", cells=[PurePath(table.source).stem] * len(table)
        )
        table = attrs.evolve(table, columns=(*table.columns, name))
    own_notes: list[str] = []
    runs = runs_of(table, own, own_notes)
    notes += [f"In {table.source}: {note}" for note in own_notes]
    if runs.instances.names[:1] == ("row 1",):
        raise InputError(f"{table.source} does not name its instances", "add a column 'instance'")
    return runs


def _cells(runs: Runs, column: Column | None) -> list[object]:
    """Numbers lose their source's notation here."""
    if column is None:
        return [None] * len(runs.rows)
    if column.is_numeric and not all(map(str.isdecimal, column.cells)):
        return list(runs.numbers(column).tolist())
    return [column.cells[row] for row in runs.rows.tolist()]


def _instances(parts: Sequence[Runs]) -> list[object]:
    """`Berlin52.tsp` in one source is `berlin52` in another, unless one source has both."""
    spellings: dict[str, str] = {}
    cells: list[object] = []
    for runs in parts:
        keys = [_key(name) for name in runs.instances.names]
        names = runs.instances.names
        if len(set(keys)) == len(keys):
            names = tuple(map(spellings.setdefault, keys, names))
        cells += [names[code] for code in runs.instances.codes.tolist()]
    return cells


def _key(name: str) -> str:
    name = name.casefold()
    while PurePath(name).suffix in _SUFFIXES:
        name = PurePath(name).stem
    return name


def _share_facts(columns: dict[str, list[object]], size: str) -> None:
    """What one source says of the sense, or of an instance's size, holds for the others."""
    if "sense" in columns:
        stated = next(filter(None, columns["sense"]), "")
        columns["sense"] = [sense or stated for sense in columns["sense"]]
    if size in columns:
        pairs = list(zip(columns["instance"], columns[size], strict=True))
        known = {instance: value for instance, value in pairs if value}
        columns[size] = [value or known.get(instance) for instance, value in pairs]
