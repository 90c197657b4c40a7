"""Adds to a store. Nothing is ever changed or removed."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from heurx.files import check_writable
from heurx_study.store.blocks import Attempts, Block, latest_attempts
from heurx_study.store.database import connect, explained
from heurx_study.store.lease import lease_on, taken
from heurx_study.store.packing import Outcome
from heurx_study.store.reader import store_in
from heurx_study.store.records import MEASURES, Finding, InstanceRecord

_RUN_COLUMNS = ("setup", "seed", "launch", "metrics", "environment", *MEASURES)
_ADD_RUN = f"INSERT INTO runs ({', '.join(_RUN_COLUMNS)}) VALUES ({', '.join('?' * len(_RUN_COLUMNS))})"


class Writer:
    """The one process that may add to a store."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.file = store_in(folder)
        check_writable(self.file)
        with explained(self.file), contextlib.ExitStack() as undo:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self._lease = lease_on(self.file)
            undo.callback(self._lease.release)
            self._connection = connect(self.file, create=True)
            undo.callback(self._connection.close)
            # A write-ahead log, which older stores may have, needs memory that all readers share.
            self._connection.execute("PRAGMA journal_mode = DELETE")
            self._environments = dict(self._connection.execute("SELECT environment, id FROM environments"))
            self.close = undo.pop_all().close
        self._attempts: Attempts = {}
        self._launch = self._last_read = 0

    def attempts(self) -> Attempts:
        with explained(self.file):
            news = latest_attempts(self._connection, self._last_read)
        self._last_read = max((fields[0] for fields in news.values()), default=self._last_read)
        self._attempts.update(news)
        return self._attempts

    def begin(self, about: Mapping[str, Any], instances: Iterable[InstanceRecord], first: Block) -> None:
        """Record a launch, never without its first block: readers turn to it at once."""
        row = json.dumps(about), json.dumps([attrs.asdict(instance) for instance in instances])
        with self._transaction():
            self._launch = self._insert("INSERT INTO launches VALUES (NULL, ?, ?)", row)
            self._insert("INSERT INTO blocks VALUES (NULL, ?, ?)", (self._launch, first.packed()))

    def add_block(self, block: Block) -> None:
        with self._transaction():
            self._insert("INSERT INTO blocks VALUES (NULL, ?, ?)", (self._launch, block.packed()))

    def add_setups(self, setups: Iterable[tuple[int, str, str]]) -> None:
        with self._transaction():
            self._connection.executemany("INSERT OR IGNORE INTO setups VALUES (?, ?, ?)", setups)

    def add_finding(self, finding: Finding) -> None:
        row = self._launch, json.dumps(attrs.asdict(finding))
        with self._transaction():
            self._insert("INSERT INTO findings VALUES (NULL, ?, ?)", row)

    def add_runs(self, outcomes: Iterable[Outcome]) -> None:
        with self._transaction():
            for outcome in outcomes:
                self._add_run(outcome)

    def add_imports(self, imports: Iterable[tuple[str, str, str, Outcome]]) -> None:
        """Runs that belong to no launch, each after its algorithm, its instance's identity and its file."""
        with self._transaction():
            for algorithm, instance, file, outcome in imports:
                row = self._add_run(outcome), algorithm, instance, file
                self._insert("INSERT INTO imports VALUES (?, ?, ?, ?)", row)

    def _add_run(self, outcome: Outcome) -> int:
        environment = self._environment(outcome.environment) if outcome.environment else None
        head = outcome.setup, outcome.seed, self._launch, outcome.metrics, environment
        number = self._insert(_ADD_RUN, (*head, *map(outcome.measures.get, MEASURES)))
        if outcome.result:
            self._insert("INSERT INTO details VALUES (?, ?, ?)", (number, outcome.trace, outcome.result))
        return number

    def _environment(self, text: str) -> int:
        if text not in self._environments:
            self._environments[text] = self._insert("INSERT INTO environments VALUES (NULL, ?)", (text,))
        return int(self._environments[text])

    def _insert(self, statement: str, row: tuple[Any, ...]) -> int:
        return self._connection.execute(statement, row).lastrowid or 0

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        if self._lease.compromise:
            raise taken(self.file)
        with explained(self.file), self._connection:
            yield
