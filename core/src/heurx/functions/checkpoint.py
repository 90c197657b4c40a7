"""An SQLite record of every finished call, from which the same command resumes."""

import json
import os
import sqlite3
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from heurx.errors import InputError
from heurx.functions.job import Outcome

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"hxcp")
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE calls (
    number INTEGER PRIMARY KEY, solution TEXT NOT NULL, repeat INTEGER NOT NULL, worker INTEGER NOT NULL,
    objective REAL, numbers TEXT NOT NULL, error TEXT
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_ANOTHER = "give another path, or delete the file to start afresh"


class Call(NamedTuple):
    """`solution` is JSON. Only a noisy function has repeats, which each worker counts for itself."""

    solution: Any
    repeat: int = 0
    worker: int = 0


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"checkpoint cannot be {path!r:.60}", 'give a path, such as "run.db"')
        self.path, self._lock = Path(path).expanduser().absolute(), threading.Lock()
        with self._explained():
            self._database = sqlite3.connect(self.path, 1, isolation_level=None, check_same_thread=False)
            try:
                self._open()
                self.settings = {
                    n: json.loads(v) for n, v in self._database.execute("SELECT * FROM settings")
                }
                self.outcomes = dict(self._read_calls())
            except BaseException:
                self.close()
                raise

    def claim(self, settings: Mapping[str, Any], code: str) -> None:
        """Make sure that the calls belong to a run with these settings. A function may be mended, though."""
        wanted = json.loads(json.dumps({**settings, "code": code}, default=repr))
        for name in settings if self.outcomes else ():
            if (recorded := self.settings.get(name)) != wanted[name]:
                raise InputError(
                    f"{self.path} belongs to another run: its {name} is {recorded!s:.300}, "
                    f"not {wanted[name]!s:.300}",
                    f"use the same {name}, or {_ANOTHER}",
                )
        if self.outcomes and self.settings.get("code") != code:
            warnings.warn(
                f"the function has changed since {self.path} was written, and the {len(self.outcomes):,} "
                "calls in it are taken as they are; if their costs no longer hold, delete the file",
                RuntimeWarning,
                stacklevel=1,
            )
        elif not self.outcomes:
            with self._explained():
                self._database.execute("BEGIN")
                rows = [(name, json.dumps(value)) for name, value in wanted.items()]
                self._database.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
                self._database.execute("COMMIT")

    def add(self, call: Call, outcome: Outcome) -> None:
        error = outcome.error and outcome.error.encode(errors="backslashreplace").decode()
        row = (*call, float(outcome.numbers[0]), json.dumps(outcome.numbers), error)
        with self._lock, self._explained():
            self._database.execute("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()

    def _open(self) -> None:
        database = self._database
        # The lock keeps a second run out, and lets a write-ahead log work without shared memory.
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        application, version, tables = (
            database.execute(query).fetchone()[0]
            for query in (
                "PRAGMA application_id",
                "PRAGMA user_version",
                "SELECT count(*) FROM sqlite_master",
            )
        )
        if tables and application != _APPLICATION_ID:
            raise InputError(f"{self.path} is a database, but no heurx checkpoint", "give another path")
        if tables and version != FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this heurx reads up to {FORMAT_VERSION}",
                "upgrade heurx",
            )
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; END")
        if not tables:
            database.executescript(_SCHEMA)

    def _read_calls(self) -> Iterator[tuple[Call, Outcome]]:
        query = "SELECT solution, repeat, worker, numbers, error FROM calls ORDER BY number"
        for *call, numbers, error in self._database.execute(query):
            yield Call(*call), Outcome(tuple(json.loads(numbers)), error)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError) as error:
            fixes = {
                "SQLITE_BUSY": "another run is using it: wait for that, or give another path",
                "SQLITE_NOTADB": "it is some other file: give another path",
                "SQLITE_CANTOPEN": "give a file in a folder that exists and can be written",
                "SQLITE_FULL": "make room on the disk, and run the same command again",
            }
            fix = fixes.get(getattr(error, "sqlite_errorname", ""), _ANOTHER)
            raise InputError(f"the checkpoint {self.path} cannot be used: {error}", fix) from error
