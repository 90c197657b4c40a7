"""Adds to a store. Nothing is ever changed or removed, and each run is a transaction of its own."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import filelock

from heurx.files import check_writable
from heurx_study.store.blocks import Attempts, Block, latest_attempts
from heurx_study.store.database import StoreError, connect, explained
from heurx_study.store.packing import Outcome
from heurx_study.store.reader import store_in
from heurx_study.store.records import MEASURES, Finding, InstanceRecord

_RUN_COLUMNS = ("setup", "seed", "launch", "metrics", "environment", *MEASURES)
_ADD_RUN = f"INSERT INTO runs ({', '.join(_RUN_COLUMNS)}) VALUES ({', '.join('?' * len(_RUN_COLUMNS))})"


class Writer:
    """The one process that may add to a store. The system drops its lock if it is killed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.file = store_in(folder)
        check_writable(self.file)
        with explained(self.file), contextlib.ExitStack() as undo:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(self._locked().release)
            self._connection = connect(self.file, create=True)
            undo.callback(self._disconnect)
            # With a write-ahead log, readers never hold the study up, and a commit waits for no disk.
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA synchronous = NORMAL")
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

    def add_run(self, outcome: Outcome) -> None:
        environment = self._environment(outcome.environment) if outcome.environment else None
        head = outcome.setup, outcome.seed, self._launch, outcome.metrics, environment
        with self._transaction():
            number = self._insert(_ADD_RUN, (*head, *map(outcome.measures.get, MEASURES)))
            if outcome.result:
                self._insert("INSERT INTO details VALUES (?, ?, ?)", (number, outcome.trace, outcome.result))

    def _environment(self, text: str) -> int:
        if text not in self._environments:
            with self._transaction():
                number = self._insert("INSERT INTO environments VALUES (NULL, ?)", (text,))
            self._environments[text] = number
        return int(self._environments[text])

    def _insert(self, statement: str, row: tuple[Any, ...]) -> int:
        return self._connection.execute(statement, row).lastrowid or 0

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with explained(self.file), self._connection:
            yield

    def _locked(self) -> filelock.BaseFileLock:
        lock = filelock.FileLock(self.file.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise StoreError(
                f"another process is running the study in {self.file.parent}",
                "wait for it or stop it, or use another --output; `heurx study status` shows how far it is",
            ) from None
        return lock

    def _disconnect(self) -> None:
        # At rest a store is one file, which can be copied or read from a read-only folder.
        with contextlib.suppress(sqlite3.Error):
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()
