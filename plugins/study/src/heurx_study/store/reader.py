"""Reads a study, also while it runs."""

import json
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import heurx
from heurx.errors import InputError
from heurx_study.store.blocks import Attempts, Block, imported_blocks, latest_attempts
from heurx_study.store.database import FILE_NAME, connect, damaged, explained, no_runs_yet, version_of
from heurx_study.store.packing import Trace, unpack, unpack_result, unpack_trace
from heurx_study.store.records import Finding, InstanceRecord, Launch, Phase, RunRecord, Variant


def is_study(folder: str | os.PathLike[str]) -> bool:
    return store_in(folder).is_file()


def store_in(folder: str | os.PathLike[str]) -> Path:
    path = Path(folder).expanduser()
    return path if path.name == FILE_NAME else path / FILE_NAME


def stored_setups(folder: str | os.PathLike[str] | None) -> list[tuple[int, str, str]]:
    with _connection_if_any(folder) as connection:
        return connection.execute("SELECT id, request, code FROM setups").fetchall() if connection else []


def stored_attempts(folder: str | os.PathLike[str] | None) -> Attempts:
    with _connection_if_any(folder) as connection:
        return latest_attempts(connection) if connection else {}


@contextmanager
def _connection_if_any(folder: str | os.PathLike[str] | None) -> Iterator[sqlite3.Connection | None]:
    try:
        connection = connect(store_in(folder)) if folder and is_study(folder) else None
    except InputError:
        # The launch that made the file was killed before it had any tables.
        connection = None
    if folder is None or connection is None:
        yield None
        return
    with closing(connection), explained(store_in(folder)):
        yield connection


class Study:
    """The runs that a study's latest launch, or an earlier one, asks for.

    Runs of other instances, options or code stay in the store, but are never among them. Close it, or use
    it in a `with` statement.
    """

    def __init__(self, folder: str | os.PathLike[str], launch: int | None = None) -> None:
        self.file = store_in(folder)
        self.folder = self.file.parent
        if not self.file.is_file():
            raise no_runs_yet(self.folder)
        self._connection = connect(self.file)
        try:
            with self._reading():
                self._read_plan(launch)
        except BaseException:
            self.close()
            raise

    def runs(self, phase: Phase | None = "main", pending: bool = False) -> list[RunRecord]:
        """The runs in the order of the plan, failures included; with `pending`, also those yet to be made."""
        blocks = (block for block in self._blocks if phase in (None, block.phase))
        records = (record for block in blocks for record in block.records(self._attempts))
        return [record for record in records if pending or record.id is not None]

    def planned(self, phase: Phase | None = None) -> int:
        return sum(len(block) for block in self._blocks if phase in (None, block.phase))

    def set_aside(self) -> int:
        """How many stored runs are not part of this launch: earlier attempts, or of other settings."""
        current = {run.id for run in self.runs(None)}
        return int(self._rows("SELECT count(*) FROM runs")[0][0]) - len(current)

    @cached_property
    def environments(self) -> dict[int, dict[str, Any]]:
        """The machine and the versions, by the number that a run has in `environment`."""
        with self._reading():
            return {number: json.loads(text) for number, text in self._rows("SELECT * FROM environments")}

    @cached_property
    def methods(self) -> dict[str, dict[str, str]]:
        """What ran, in the field's words, by variant and instance: defaults depend on the instance."""
        done = {(run.variant, run.instance): run for run in self.runs(None) if run.status == "done"}
        methods: dict[str, dict[str, str]] = {}
        with self._reading():
            for (variant, instance), run in done.items():
                made = unpack(self._details(run, "result")[0])["composition"]
                methods.setdefault(variant, {})[instance] = made.get("method", made["search"])
        return methods

    def methods_in_words(self) -> list[str]:
        """A sentence for each method that judging runs used, with the variants that did."""
        users: dict[str, list[str]] = {}
        for variant in dict.fromkeys(run.variant for run in self.runs()):
            counts = Counter(self.methods.get(variant, {}).values())
            for method, count in counts.items():
                users.setdefault(method, []).append(
                    variant + f" (on {count} of the instances)" * (len(counts) > 1)
                )
        return [
            f"{', '.join(names[:4])}{' and others' * (len(names) > 4)}: {m}." for m, names in users.items()
        ]

    def trace(self, run: RunRecord | int) -> Trace:
        """Arrays of seconds, iterations, evaluations, current and best, in the problem's own sense."""
        with self._reading():
            return unpack_trace(self._details(run, "trace")[0])

    def traces(self, runs: Iterable[RunRecord]) -> Iterator[tuple[RunRecord, Trace]]:
        """Each run that is done, with its trace, one at a time."""
        return ((run, self.trace(run)) for run in runs if run.status == "done")

    def result(self, run: RunRecord | int) -> heurx.Result:
        """All of a run, given as a record or an id: its solution and every option in force too."""
        with self._reading():
            result, trace, environment = self._details(run, "result, trace, environment")
            return unpack_result(result, unpack_trace(trace), self.environments[environment])

    def replay(self, run: RunRecord | int, instance: Any = None, problem: Any = None) -> heurx.Result:
        """Repeat a run move for move. Give the `instance` if it has moved, and a `problem` from a file."""
        result = self.result(run)
        number = run if isinstance(run, int) else run.id
        if not result.replay:
            raise InputError(f"run {number} is of {result.composition['method']}", "replay a run of a search")
        places = [self.instances[record.instance].source for record in self.runs(None) if record.id == number]
        if instance is None and places and result.composition["instance"]["source"] not in places:
            instance = places[0] or None
        return heurx.replay(result, instance=instance, problem=problem)

    def inputs(self) -> list[Path]:
        """The store, and the files that any of its launches read: no output may replace one of them."""
        with self._reading():
            listed = (json.loads(text) for (text,) in self._rows("SELECT DISTINCT instances FROM launches"))
            names = {about["source"] for instances in listed for about in instances}
        names |= {launch.path for launch in self.launches}
        code = (
            file for problem in {each.problem for each in self.launches} for file in heurx.code_files(problem)
        )
        names |= {file for launch in self.launches for file in launch.solver_files}
        return [self.file, *map(Path, filter(None, names)), *code]

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_plan(self, number: int | None) -> None:
        rows = self._rows("SELECT id, about FROM launches")
        self.launches = [Launch(number=row, **json.loads(about)) for row, about in rows]
        if not self.launches:
            raise no_runs_yet(self.folder)
        if number is not None and not 1 <= number <= len(self.launches):
            raise InputError(f"{self.folder} has no launch {number}", f"give 1 to {len(self.launches)}")
        self.launch = self.launches[-1 if number is None else number - 1]
        number = self.launch.number
        ((listed,),) = self._rows("SELECT instances FROM launches WHERE id = ?", number)
        self.instances = {about["name"]: InstanceRecord(**about) for about in json.loads(listed)}
        plans = self._rows("SELECT plan FROM blocks WHERE launch = ?", number)
        self._blocks = [Block.unpacked(plan) for (plan,) in plans]
        if version_of(self._connection) > 1:
            names = (cell.instance for block in self._blocks if block.phase == "main" for cell in block.cells)
            judged = {name: self.instances[name].checksum.partition("+")[0] for name in names}
            taken = {variant.name for block in self._blocks for variant in block.variants}
            self._blocks += imported_blocks(self._connection, judged, taken)
        self.variants: dict[str, Variant] = {v.name: v for block in self._blocks for v in block.variants}
        findings = self._rows("SELECT finding FROM findings WHERE launch = ?", number)
        self.findings = [Finding(**json.loads(finding)) for (finding,) in findings]

    @cached_property
    def _attempts(self) -> Attempts:
        with self._reading():
            return latest_attempts(self._connection)

    def _details(self, run: RunRecord | int, columns: str) -> Any:
        number = run if isinstance(run, int) else run.id
        found = self._rows(f"SELECT {columns} FROM runs JOIN details ON run = id WHERE id = ?", number)
        if not found:
            reasons = "".join(f": {e}" for (e,) in self._rows("SELECT error FROM runs WHERE id = ?", number))
            raise InputError(
                f"{self.folder} has no finished run {number}{reasons}",
                "`heurx study export` lists the runs with their ids",
            )
        return found[0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with explained(self.file):
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with explained(self.file):
                yield
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, zlib.error) as error:
            raise damaged(self.file, error) from None
