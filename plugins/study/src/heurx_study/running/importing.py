"""Adds results that were made elsewhere to a study."""

import hashlib
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any

from heurx import Assessment, Reference
from heurx.errors import suggest
from heurx.files import Column, Table, read_table
from heurx_study.execution.identity import stable_part
from heurx_study.store.foreign import beats_proof, foreign_outcome
from heurx_study.store.packing import Outcome, failure
from heurx_study.store.reader import Study
from heurx_study.store.records import InstanceRecord
from heurx_study.store.writer import Writer

_COLUMNS = ("instance", "algorithm", "seed", "objective")
_NO, _YES = ("false", "no", "0"), ("true", "yes", "1", "")


def import_results(folder: Any, results: object) -> int:
    """Add a table's rows to the study in `folder`, all or none, and return how many were new.

    `results` is a file, a data frame or columns by name: instance, algorithm, seed, objective, and
    optionally seconds and feasible. A row replaces an imported one of the same algorithm, instance and seed.
    """
    table = read_table(results, header=True, expect=(*_COLUMNS, "seconds"))
    with Study(folder) as study:
        rows = _Rows(study, table)
        imports = [imported for row in range(len(table)) if (imported := rows.read(row))]
    writer = Writer(folder)
    try:
        writer.add_imports(imports)
    finally:
        writer.close()
    return len(imports)


class _Rows:
    def __init__(self, study: Study, table: Table) -> None:
        self._source, self._study = PureWindowsPath(table.source).name, study
        self._instances, self._algorithms, self._seeds, self._objectives = map(table.column, _COLUMNS)
        self._seed_values = self._seeds.integers().tolist()
        self._values = _exact(self._objectives)
        self._times, self._feasible = table.find("seconds"), table.find("feasible")
        self._seconds = _exact(self._times) if self._times else [None] * len(table)
        runs = study.runs(pending=True)
        self._by_name = _by_every_name(study.instances.values())
        self._judged = {run.instance for run in runs}
        self._stored = {(r.variant, r.instance, r.seed): (r.objective, r.seconds, r.feasible) for r in runs}
        # A bound is worked out by the runs.
        self._bounds = {run.instance: run.reference for run in runs if run.reference is not None}
        self._seen: dict[tuple[str, str, int], int] = {}

    def read(self, row: int) -> tuple[str, str, str, Outcome] | None:
        """The algorithm, the instance's identity, the file and the run; None if the study has it already."""
        instance, name, seed = self._instance(row), self._algorithm(row), self._seed_values[row]
        if (first := self._seen.setdefault((name, instance.name, seed), row)) != row:
            problem = f"{name} on {instance.name} has the seed {seed} in {self._seeds.place(first)} too"
            raise self._seeds.error(row, problem, "give each run a seed of its own")
        objective, seconds = self._values[row], self._seconds[row]
        if self._times and (seconds or 0) < 0:
            raise self._times.error(row, f"a run cannot take {seconds} s", "give seconds from 0 up")
        measures = (None,) * 3 if objective is None else (objective, seconds, self._is_feasible(row))
        if self._stored.get((name, instance.name, seed)) == measures:
            return None
        identity = stable_part(instance.checksum)
        setup = int.from_bytes(hashlib.sha256(repr((name, identity)).encode()).digest()[:8], signed=True)
        outcome = failure(setup, seed, "failed", f"{self._source} gives no objective")
        if objective is not None:
            outcome = self._outcome(row, setup, instance, Assessment(objective, self._is_feasible(row)))
        return name, identity, self._source, outcome

    def _outcome(self, row: int, setup: int, instance: InstanceRecord, found: Assessment) -> Outcome:
        value, maximize = self._bounds.get(instance.name, instance.reference), instance.sense == "maximize"
        kind: Any = instance.reference_kind or "bound"
        reference = None if value is None else Reference(value, kind)
        if found.feasible and reference and beats_proof(found.objective, reference, maximize):
            problem = f"{found.objective} beats the proven {kind} of {instance.name}, {value}"
            raise self._objectives.error(row, problem, "see that it is measured as the problem measures it")
        return foreign_outcome(
            setup,
            self._seed_values[row],
            found,
            solution=None,
            seconds=self._seconds[row],
            reference=reference,
            maximize=maximize,
            method=f"results imported from {self._source}, which heurx neither made nor checked",
            environment={"processor": f"unknown ({self._source})", "versions": {}},
        )

    def _instance(self, row: int) -> InstanceRecord:
        cell, instances = self._instances.cells[row], self._study.instances
        spellings = cell.casefold(), PureWindowsPath(cell).name.casefold()
        found = [cell] if cell in instances else next(filter(None, map(self._by_name.get, spellings)), [])
        if len(found) != 1:
            problem = f"the study has {'several instances' if found else 'no instance'} called {cell!r}"
            raise self._instances.error(row, problem, suggest(cell, (found or list(instances))[:50]))
        if found[0] not in self._judged:
            problem = f"{cell} is not among the instances that judge this tuning"
            raise self._instances.error(row, problem, "remove its rows")
        return instances[found[0]]

    def _algorithm(self, row: int) -> str:
        name = self._algorithms.cells[row]
        if not name or (name in self._study.variants and self._study.variants[name].origin != "imported"):
            problem = f"the study runs {name} itself" if name else "the name is missing"
            raise self._algorithms.error(row, problem, "give the imported algorithm a name of its own")
        return name

    def _is_feasible(self, row: int) -> bool:
        cell = self._feasible.cells[row].lower() if self._feasible else ""
        if self._feasible and cell not in (*_NO, *_YES):
            raise self._feasible.error(row, f"{cell!r} is neither true nor false", "write true or false")
        return cell in _YES


def _exact(column: Column) -> list[Any]:
    """Whole numbers stay whole, and missing ones are None."""
    present = [row for row, missing in enumerate(column.missing) if not missing]
    values = dict(zip(present, column.take(present).exact().tolist() if present else [], strict=True))
    return [values.get(row) for row in range(len(column.cells))]


def _by_every_name(instances: Iterable[InstanceRecord]) -> dict[str, list[str]]:
    """An instance also goes by its path, and by its file's name with or without the ending."""
    names: dict[str, list[str]] = {}
    for instance in instances:
        path = PureWindowsPath(instance.source)
        for spelling in {name.casefold() for name in (instance.name, instance.source, path.name, path.stem)}:
            names.setdefault(spelling, []).append(instance.name)
    return names
